"""A disk whose power can be cut: an ext4 image on a loop device.

The image holds only what the system has written out, so a copy of it is what a cut would leave.
"""

import subprocess
from pathlib import Path


class NoDrive(Exception):
    """It takes Linux, root and a loop device."""


class Drive:
    def __init__(self, folder: Path, megabytes: int = 24) -> None:
        self.path = folder / "mounted"
        self._image = folder / "drive.img"
        self._bytes = megabytes * 2**20

    def __enter__(self):
        self.path.mkdir(parents=True)
        with self._image.open("wb") as image:
            image.truncate(self._bytes)
        try:
            _run("mkfs.ext4", "-q", "-b4096", "-Elazy_itable_init=0", self._image)
            self._mount()
        except (OSError, subprocess.CalledProcessError) as error:
            cause = getattr(error, "stderr", None) or error
            raise NoDrive(f"a power cut needs a loop mount: {cause}".strip()) from None
        return self

    def __exit__(self, *_):
        _run("umount", "--lazy", self.path)

    def cut_power(self) -> None:
        """Call it once the programs that use the drive are dead."""
        left = self._image.read_bytes()
        while left != (again := self._image.read_bytes()):  # the system was writing meanwhile
            left = again
        _run("umount", self.path)
        self._image.unlink()
        self._image.write_bytes(left)
        self._mount()

    def _mount(self) -> None:
        # With so long a commit interval, next to nothing is written that was not asked for.
        _run("mount", "-o", "loop,commit=600", self._image, self.path)


def _run(*command) -> None:
    subprocess.run(command, check=True, capture_output=True, text=True)
