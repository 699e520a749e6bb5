"""What the host does at the server's own machine."""

from typing import Literal, TypeAlias

from msgspec import Struct

from loba_protocol.basics import MessageBase, RequestBase, Timestamp

CLUB_NAME_CHARS, PASSWORD_CHARS = 32, 200
# The last two follow damage: the newest sound backup was taken up, or there was none.
RestoreOutcome: TypeAlias = Literal["", "restored", "not_restored", "recovered", "emptied"]


class GetHosting(RequestBase, frozen=True, tag="get_hosting"):
    pass


class SetClub(RequestBase, frozen=True, tag="set_club"):
    name: str | None = None  # None leaves it, and an empty one takes it away
    password: str | None = None


class MakeBackup(RequestBase, frozen=True, tag="make_backup"):
    pass


class RestoreBackup(RequestBase, frozen=True, tag="restore_backup"):
    path: str
    sure: bool = False  # or it is only checked


class StopServer(RequestBase, frozen=True, tag="stop_server"):
    pass


HostRequest: TypeAlias = GetHosting | SetClub | MakeBackup | RestoreBackup | StopServer


class BackupFile(Struct, frozen=True):
    path: str
    made: Timestamp


class Hosting(MessageBase, frozen=True, tag="hosting"):
    name: str
    code: str  # the organizer's
    locked: bool  # it has a password
    people: tuple[str, ...]
    reached: bool  # by somebody at another machine, since the start
    may_sleep: bool  # keeping the machine awake has failed
    backups: tuple[BackupFile, ...]  # the newest first
    outcome: RestoreOutcome = ""  # of a restore, by which this run began


class BackupReport(MessageBase, frozen=True, tag="backup"):
    """A file that has been made, or checked."""

    file: BackupFile
    people: int
    games: int
