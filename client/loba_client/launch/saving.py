"""What a browser would download or share, a terminal saves as a file."""

from itertools import count

import platformdirs

from loba_client import paper
from loba_client.model.dialogs import Poster
from loba_client.model.session.context import Context
from loba_client.texts import Phrase, Texts


def save_file(context: Context, name: str, content: bytes, told: str = "club.saved") -> None:
    """Under a name that is free."""
    wanted = platformdirs.user_downloads_path() / name
    paths = (wanted.with_stem(f"{wanted.stem}-{n}") if n > 1 else wanted for n in count(1))
    try:
        wanted.parent.mkdir(parents=True, exist_ok=True)
        path = next(each for each in paths if not each.exists())
        path.write_bytes(content)
    except OSError as error:
        context.notice = Phrase("club.not_saved", path=str(wanted), cause=error.strerror or "")
    else:
        context.advice = Phrase(told, path=str(path))


def save_poster(context: Context, poster: Poster) -> None:
    page = paper.whole_page(Texts(context.settings.language), poster)
    save_file(context, f"loba-{poster.file_name}.html", page.encode(), "club.saved_poster")
