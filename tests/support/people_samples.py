"""The fullest that the screens about people can be."""

from loba_protocol.people import Claim, Claims, DeviceRow, OwnClaim, Profile


def waiting(names):
    return Claims(
        tuple(Claim(f"{name[:14]} 2", name, "W" * 24, "192.168.100.201") for name in names)
    )


def unconfirmed(name):
    devices = tuple(DeviceRow(str(n), "W" * 24, 1_800_000_000, here=not n) for n in range(8))
    return Profile("Ana", "none", devices, OwnClaim(name, "set"))
