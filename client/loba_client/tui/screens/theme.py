"""Every colour: mid-tones on the terminal's own background, so dark and light both work."""

from prompt_toolkit.styles import Style

THEME = Style.from_dict(
    {
        "frame": "#808080",
        "dim": "#808080",
        "title": "bold",
        "key": "bold #d75f00",
        "mine": "bold",
        "lit": "reverse",
        "fresh": "bold underline",
        "struck": "strike",
        "chosen": "bold #d75f00",
        "refusal": "bold #ff005f",
        "alarm": "bold reverse #ff005f",
        "chat": "#008787",
        "lesson": "bold",
        "suit-s": "fg:default",
        "suit-h": "#ff005f",
        "suit-d": "#0087d7",
        "suit-c": "#00875f",
        "qr": "#ffffff bg:#000000",  # on a light theme it would be a negative
        "joker": "bold #af5fd7",
    }
)
