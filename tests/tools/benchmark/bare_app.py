"""The least that a full-screen prompt-toolkit program could do: fill the screen, and count keys."""

from prompt_toolkit.application import Application
from prompt_toolkit.key_binding import KeyBindings
from prompt_toolkit.layout import FormattedTextControl, Layout, Window

presses = 0
keys = KeyBindings()


@keys.add("<any>")
def _(_):
    global presses
    presses += 1


def text():
    return "\n".join([("bare text " * 8)[:79]] * 23 + [f"ready {presses}"])


layout = Layout(Window(FormattedTextControl(text, show_cursor=False)))
Application(layout, key_bindings=keys, full_screen=True).run()
