"""A chart in block characters: the first series tall, and each other on one line."""

from collections.abc import Iterator, Mapping

from loba_client.model.dialogs import Chart
from loba_client.texts import Words
from loba_client.tui.screens.canvas import Canvas, cells
from loba_client.tui.screens.log import Line
from loba_protocol.limits import NAME_CELLS

_BLOCKS = " ▁▂▃▄▅▆▇█"
_TALL_ROWS = 4
_MOST_STRETCH = 4


def chart_lines(canvas: Canvas, width: int, title: Words, chart: Chart) -> Iterator[Line]:
    count = len(chart.series[0].values)
    width = min(width - NAME_CELLS - 5, count * _MOST_STRETCH)
    # The last column shows the last value, however many are left out before it.
    shown = [column * count // width for column in range(width - 1)] + [count - 1]

    def line(label: Words, scale: str, plot: str, style: str = "") -> Line:
        text = canvas.say(label)
        return Line(f"{text}{' ' * (NAME_CELLS - cells(text))}{scale:>5}{plot}".rstrip(), style)

    def labels(by_index: Mapping[int, str]) -> str:
        row = ""
        for index, text in sorted(by_index.items()):
            column = max(index * width // count, len(row))
            if column + len(text) <= width and column - index * width // count < 3:
                row = row.ljust(column) + text + " "
        return row.rstrip()

    flags = ""
    for column, _, text in chart.flags(width - 1, 2):
        flags = flags.ljust(int(column)) + text
    judge = {0: chart.scale[1], _TALL_ROWS - 1: chart.scale[0]}
    yield line(title, "", flags, "class:key")
    for index, (name, values) in enumerate(chart.series):
        rows = 1 if index else _TALL_ROWS
        heights = [round(values[at] / 100 * rows * 8) for at in shown]
        for row in range(rows):
            floor = (rows - 1 - row) * 8
            plot = "".join(_BLOCKS[max(0, min(8, height - floor))] for height in heights)
            scale = "│" if index else f"{judge.get(row, '')}│"
            yield line("" if row else name, scale, plot, "class:dim" if index else "class:chat")
    yield line(chart.axis, "", labels(chart.ticks), "class:dim")
