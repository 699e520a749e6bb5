"""Every text at once, read apart from the client's own way of reading them."""

import tomllib
from pathlib import Path

from loba_client import texts
from loba_protocol.errors import SENTENCES


def catalogue(language, front_end=""):
    """The shared texts of a language, and over them those of one front end."""
    folder = Path(texts.__file__).with_name(language)
    files = [file for file in sorted(folder.glob("*.toml")) if file.stem not in texts.FRONT_ENDS]
    files += [folder / f"{front_end}.toml"] if front_end else []
    return {f"refusal.{reason}": text for reason, text in SENTENCES.items() if language == "en"} | {
        f"{section}.{key}": text
        for file in files
        for section, entries in tomllib.loads(file.read_text(encoding="utf-8")).items()
        for key, text in entries.items()
    }
