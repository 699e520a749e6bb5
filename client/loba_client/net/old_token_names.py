"""How the first release spelt a player's name in the name of a token file. Never edit this."""

import unicodedata

_SAME_SHAPE = str.maketrans(
    "νυγηҮүօՕսՍհոցզՏǀᴄᴏᴜᴠᴡᴢꜱɪᎪᏴᏟᎠᎬᏀᎻᎫᏦᏞᎷᏢᎡᏚᎢᏙᎳᏃꓮꓐꓚꓓꓰꓝꓖꓧꓲꓙꓗꓡꓟꓠꓳꓑꓣꓢꓔꓴꓦꓪꓫꓬꓜ",
    "vuynYyoOuUhngqSlcouvwzsiABCDEGHJKLMPRSTVWZABCDEFGHIJKLMNOPRSTUVWXYZ",
)
_LOOKALIKES = str.maketrans(
    "авекмнорстухѕіјһԁԛԝӏαβεζηικμνορτυχıɑɡ01|i",
    "abekmhopctyxsljhdqwlabezhlkmnoptyxlagolll",
)


def old_spelling(name: str) -> str:
    letters = unicodedata.normalize("NFKD", name).translate(_SAME_SHAPE).casefold()
    kept = (c for c in letters if c not in " .'ʼʻʹˈ" and unicodedata.category(c)[0] != "M")
    return "".join(kept).translate(_LOOKALIKES)
