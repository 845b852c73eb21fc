"""reStructuredText, with Sphinx's directives and roles."""

import re

from gec_lsp.core.text import STAND_IN
from gec_lsp.prose.draft import Draft
from gec_lsp.prose.passage import Passage
from gec_lsp.prose.scanning import indent_of, lines

# Prose starts on the directive's own line.
_ADMONITIONS = set(
    "attention caution danger error hint important note seealso tip todo warning".split()
)
# The argument is a name or a title, and the body is prose. Any other directive may hold code.
_CONTAINERS = set(
    """admonition attribute autoclass autofunction automethod automodule card class classmethod
    compound confval container data decorator deprecated describe dropdown envvar epigraph exception
    figure function glossary grid highlights hlist list-table macro member method module object only
    option property pull-quote sidebar staticmethod tab tab-item tab-set tabs topic type var
    versionadded versionchanged versionremoved""".split()
)

_ADORNMENT = re.compile(r"\s*+([!-/:-@\[-`{-~])\1+\s*")
_GRID_TABLE = re.compile(r"\+[-=][-=+]*\+\s*")
_SIMPLE_TABLE = re.compile(r"\s*+(?:=++ ++)+(?P<last>=++)\s*")
_EXPLICIT = re.compile(
    r"\.\.(?:\s++|$)(?:(?P<footnote>\[[#*\w.-]+\])\s*|(?:\w+:)?(?P<directive>[\w-]+) ?::\s*)?|__ "
)
_ITEM = re.compile(
    r"\s*+(?P<markers>(?:(?:[-*+•‣|]|\(?(?:\d{1,3}|#|[a-z])\)|(?:\d{1,3}|#|[a-z])\.)(?:\s++|$))*+)"
)
_FIELD = re.compile(r":(?P<name>[^:`\s][^:`]*+):(?:\s++|$)|--?\w[\w=<>, -]{0,60}?\s\s++")
_NO_PROSE_FIELD = re.compile(r"(?:r|var)?type\b|meta\b|authors?$|copyright$|version$|date$", re.I)

_FOOTNOTE_MARK = re.compile(r"(?:\\?\s)?\[(?:\d+|#[\w-]*|\*)\]_")
_OPAQUE = re.compile(
    r"""
    ``(?:[^`]|`(?!`))++``+ | :[\w.+:-]{1,40}:`[^`]++` | `[^`]++`:[\w.+:-]{1,40}:
  | _?`[^`]++`_{0,2} | (?<!\w)\|[^|\s][^|]{0,80}\|_{0,2} | \[[\w.-]+\]_
    """,
    re.VERBOSE,
)
# Their text is part of the sentence.
_LINK_OR_STYLE = re.compile(
    r"""
    (?<![\w`:])`([^`<\s][^`<]{0,400}?)\s+<[^`<>]++>`__?
  | :(?:emphasis|strong|dfn):`([^`]++)`
    """,
    re.VERBOSE,
)
EMPHASIS = re.compile(
    r"(?<![A-Za-z0-9*\\])\*{1,2}([^*\s](?:[^*]*[^*\s\\])?)\*{1,2}(?![A-Za-z0-9*])"
)
_ESCAPE = re.compile(r"\\\s()|\\(.)")
_LITERAL_MARK = re.compile(r"(?:(?<!\S)::|(?<=:):)\s*\Z")


class _Reader:
    def __init__(self, source: str) -> None:
        self.source, self.draft = source, Draft(source)
        self.lines = list(lines(source))
        self.texts = [line.of(source) for line in self.lines]
        self.margin = 0  # Where the open paragraph's next line would start.

    def read(self) -> list[Passage]:
        number = 0
        while number < len(self.lines):
            number = self.line(number)
        return self.draft.finish()

    def after_block(self, number: int, indent: int) -> int:
        """The first line after `number` that is neither blank nor indented by more."""
        number += 1
        while number < len(self.texts) and (
            not self.texts[number].strip() or indent_of(self.texts[number]) > indent
        ):
            number += 1
        return number

    def after_paragraph(self, number: int) -> int:
        while not self.is_blank(number):
            number += 1
        return number

    def is_blank(self, number: int) -> bool:
        return number >= len(self.texts) or not self.texts[number].strip()

    def line(self, number: int) -> int:
        """Read a line, or a block that starts there, and return the next line's number."""
        text, draft = self.texts[number], self.draft
        indent = indent_of(text)
        if self.is_blank(number):
            draft.end()
            return number + 1
        if text.strip() not in ("..", "::") and _ADORNMENT.fullmatch(text):
            draft.underline(self.texts[number - 1], text)
            return number + 1
        if draft.is_empty and (border := _SIMPLE_TABLE.fullmatch(text)):
            return self.simple_table(number, border.start("last"))
        if not draft.is_empty and indent != self.margin:
            if indent > self.margin:
                draft.mark_fragment()  # A term, above its definition.
            draft.end(fragment=indent > self.margin)
        item = _ITEM.match(text)
        assert item  # Every part of the pattern is optional.
        # Inside a paragraph, "3." or "-" is text that a wrap put first.
        marked = bool(item["markers"]) and draft.is_empty
        column = item.end() if marked else item.start("markers")
        if marked:
            draft.mark_fragment()
        if explicit := _EXPLICIT.match(text, column):
            return self.explicit(number, explicit)
        if text.startswith(">>>", column) or _GRID_TABLE.fullmatch(text, column):
            draft.end()
            return self.after_paragraph(number)
        if draft.is_empty and (field := _FIELD.match(text, column)):
            if _NO_PROSE_FIELD.match(field["name"] or ""):
                return self.after_block(number, indent)
            draft.mark_fragment()
            return self.prose(number, field.end(), self.hanging(number, column))
        return self.prose(number, column, len(text[:column].expandtabs()))

    def hanging(self, number: int, column: int) -> int:
        """The margin of a body that starts beside its marker, and may go on at any indent."""
        return max(
            column + 1, 0 if self.is_blank(number + 1) else indent_of(self.texts[number + 1])
        )

    def prose(self, number: int, column: int, margin: int) -> int:
        start, end = self.lines[number]
        self.draft.copy_line(start + column, end)
        self.margin = margin
        if self.texts[number].rstrip().endswith("::") and (
            self.is_blank(number + 1) or indent_of(self.texts[number + 1]) > margin
        ):
            self.draft.end()
            return self.after_block(number, margin)
        return number + 1

    def explicit(self, number: int, marker: re.Match[str]) -> int:
        """A directive, a footnote, a target or a comment."""
        self.draft.end()
        name = (marker["directive"] or "").lower()
        if marker["footnote"] or (name in _ADMONITIONS and marker.end() < len(marker.string)):
            return self.prose(number, marker.end(), self.hanging(number, marker.start()))
        if name in _ADMONITIONS:
            number += 1
            while not self.is_blank(number) and _FIELD.match(self.texts[number].lstrip()):
                number += 1
            return number
        if name in _CONTAINERS:
            return self.after_paragraph(number)
        if marker.string.strip() == ".." and self.is_blank(number + 1):
            return number + 1
        after = self.after_block(number, marker.start())
        if not name:
            self.draft.switch(self.lines[number].start, self.lines[after - 1].end)
        return after

    def simple_table(self, number: int, column: int) -> int:
        """Only the last column is read: a fix in any other would push the rest out of line."""
        for row in range(number + 1, len(self.lines)):
            text, (start, end) = self.texts[row], self.lines[row]
            rule = not text.strip(" =-")
            if rule or text[:column].strip():
                self.draft.end(fragment=True)
            if rule and "=" in text and self.is_blank(row + 1):
                return row + 1
            if not rule and text[column - 1 : column] == " ":
                self.draft.copy_line(start + column, end)
            elif self.is_blank(row - 1) and text[column - 1 : column].strip(" =-"):
                return row  # The table was never closed.
        return len(self.lines)


def _inline(passage: Passage) -> Passage:
    passage = passage.substitute(_LITERAL_MARK, "").substitute(_FOOTNOTE_MARK, "")
    passage = passage.unwrap(_LINK_OR_STYLE).substitute(_OPAQUE, STAND_IN)
    return passage.unwrap(EMPHASIS).unwrap(_ESCAPE)


def passages(source: str) -> list[Passage]:
    return [_inline(passage) for passage in _Reader(source).read()]
