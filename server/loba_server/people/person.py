"""A person, and the devices that are theirs. `People` makes every change to them."""

from dataclasses import dataclass, field

from loba_protocol.people import PinState
from loba_server import limits


@dataclass(eq=False, slots=True)
class Device:
    token_hash: str
    person: int
    used: int  # in milliseconds, like `added`
    label: str = ""
    added: int = 0  # 0 for one from before TLS
    signed_out: bool = False

    @property
    def id(self) -> str:
        return self.token_hash[:12]


@dataclass(eq=False, slots=True)
class Person:
    id: int
    name: str
    pin: str = ""  # its salt and hash
    wrong_pins: int = 0
    has_played: bool = False  # a game to its end, or until it was kept
    pin_offered: bool = False
    organizer: bool = False  # has been one, which by itself gives no powers
    asked_for: int = 0  # the person whose name they typed
    claims: bool = False  # to be that person
    behind_lock: int = 0  # when the door was locked, if they came to it locked
    emblem: str = ""
    devices: list[Device] = field(default_factory=list)  # the latest used last

    @property
    def seen(self) -> int:
        return self.devices[-1].used if self.devices else 0

    @property
    def signed_in(self) -> list[Device]:
        return [device for device in self.devices if not device.signed_out]

    @property
    def pin_state(self) -> PinState:
        if not self.pin:
            return "none"
        return "locked" if self.wrong_pins >= limits.PIN_TRIES else "set"
