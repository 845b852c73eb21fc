"""A program on a real terminal, with the screen that a user would see."""

from contextlib import suppress
from html import escape
from itertools import groupby

import pexpect
import pyte

from tests.support.editors import until

_COLOURS = {"default": "#d4d4d4", "red": "#f47067", "green": "#57ab5a", "cyan": "#39c5cf"}


class Terminal:
    def __init__(self, command, columns=120, **options):
        self._screen = pyte.Screen(columns, 30)
        self._stream = pyte.ByteStream(self._screen)
        self.process = pexpect.spawn(command[0], command[1:], dimensions=(30, columns), **options)
        self.send = self.process.send

    def __enter__(self):
        return self

    def __exit__(self, *exception):
        self.process.close(force=True)

    @property
    def text(self):
        with suppress(pexpect.TIMEOUT, pexpect.EOF):
            while True:
                self._stream.feed(self.process.read_nonblocking(65536, timeout=0))
        return "\n".join(line.rstrip() for line in self._screen.display).rstrip()

    def wait_for(self, text):
        until(lambda: text in self.text or not self.process.isalive(), lambda: self.text)
        assert text in self.text, self.text

    def wait_for_key(self, text):
        """Until it shows the text and then reads single keys. What is typed sooner is dropped."""
        self.wait_for(text)
        assert self.process.waitnoecho()

    def finish(self):
        """Its exit status, or the negative number of the signal that ended it."""
        until(lambda: self.text and not self.process.isalive(), lambda: self.text)
        return -(self.process.signalstatus or 0) or self.process.exitstatus

    def colour_of(self, text):
        row, line = next(x for x in enumerate(self.text.split("\n")) if text in x[1])
        return self._screen.buffer[row][line.index(text)].fg

    def picture(self, command):
        """The screen as SVG, under a prompt with the command."""
        rows = [escape(f"$ {command}")]
        for number, line in enumerate(self.text.split("\n")):
            cells = (self._screen.buffer[number][column] for column in range(len(line)))
            rows.append(
                "".join(
                    f'<tspan fill="{_COLOURS[colour]}" font-weight="{700 if bold else 400}">'
                    f"{escape(''.join(cell.data for cell in run))}</tspan>"
                    for (colour, bold), run in groupby(cells, lambda cell: (cell.fg, cell.bold))
                )
            )
        size = f'width="{self._screen.columns * 8.5 + 32:.0f}" height="{len(rows) * 21 + 26}"'
        font = 'font-family="Menlo, Consolas, DejaVu Sans Mono, monospace" font-size="14"'
        lines = "".join(
            f'<text x="16" y="{28 + 21 * number}" xml:space="preserve">{row}</text>\n'
            for number, row in enumerate(rows)
        )
        return (
            f'<svg xmlns="http://www.w3.org/2000/svg" {size} {font} fill="{_COLOURS["default"]}">\n'
            f'<rect {size} rx="8" fill="#1e1e1e"/>\n{lines}</svg>\n'
        )
