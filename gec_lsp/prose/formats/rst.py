"""reStructuredText, with Sphinx's directives and roles."""

import re
from collections.abc import Set
from dataclasses import replace

from gec_lsp.core.text import STAND_IN, Span
from gec_lsp.prose import references
from gec_lsp.prose.builder import PassageBuilder
from gec_lsp.prose.formats import anchors, sphinx, text_tables
from gec_lsp.prose.passage import Passage
from gec_lsp.prose.scanning import ends_mid_sentence, indent_of, lines

# Their body may start on the next line, with no blank one between.
_TABS = {"group-tab", "tab"}

_ADORNMENT = re.compile(r"\s*+([!-/:-@\[-`{-~])\1+\s*")
_EXPLICIT = re.compile(
    r"""\.\.(?:\s++|$)
    (?:(?P<footnote>\[[\#*\w.-]+\])\s* | (?:\|[^|]+\|\s++)?(?:\w+:)?(?P<directive>[\w-]+)\ ?::\s*)?
    | __\ """,
    re.VERBOSE,
)
_VERSION = re.compile(r"\S*+\s*+")
_CAPTION = re.compile(r"\s++:(?:alt|caption):(?:\s++|$)")
_ITEM = re.compile(
    r"\s*+(?P<markers>(?:(?:[-*+•‣|]|\(?(?:\d{1,3}|#|[a-z])\)|(?:\d{1,3}|#|[a-z])\.)(?:\s++|$))*+)"
)
_FIELD = re.compile(r":(?P<name>[^:`\s][^:`]*+):(?:\s++|$)|--?\w[\w=<>, -]{0,60}?\s\s++")
_NO_PROSE_FIELD = re.compile(r"(?:r|var)?type\b|meta\b|authors?$|copyright$|version$|date$", re.I)
# A wrap leaves no line shorter than this.
_SHORT_LINE = 45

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
_NUMBERED = re.compile(r":(?:math:)?(numref|eq):`(?:[^`<]*+<)?([^`<>]++)>?`")
_ROLE = re.compile(r":[\w.+:-]{1,40}:(?=`)")
EMPHASIS = re.compile(
    r"(?<![A-Za-z0-9*\\])\*{1,2}([^*\s](?:[^*]*[^*\s\\])?)\*{1,2}(?![A-Za-z0-9*])"
)
_ESCAPE = re.compile(r"\\\s()|\\(.)")
_LITERAL_MARK = re.compile(r"(?:(?<!\S)::|(?<=:):)\s*\Z")


class _Reader:
    def __init__(
        self, builder: PassageBuilder, lines: list[Span], *, in_cell: bool = False
    ) -> None:
        self.builder, self.lines, self.in_cell = builder, lines, in_cell
        self.texts = [line.of(builder.source) for line in lines]
        self.margin = 0  # Where the open paragraph's next line would start.

    def read(self) -> None:
        number = 0
        while number < len(self.lines):
            number = self.line(number)

    def after_block(self, number: int, indent: int) -> int:
        """It returns the first line after `number` that is neither blank nor indented by more."""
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
        """It reads a line, or a block from there, and returns the next line's number."""
        text, builder = self.texts[number], self.builder
        indent = indent_of(text)
        if self.is_blank(number):
            builder.end()
            return number + 1
        if text.strip() not in ("..", "::") and _ADORNMENT.fullmatch(text):
            builder.underline(self.texts[number - 1], text)
            return number + 1
        if builder.is_empty and text_tables.SIMPLE_BORDER.fullmatch(text):
            return text_tables.read_simple(builder, self.lines, number)
        item = _ITEM.match(text)
        assert item  # Every part of the pattern is optional.
        if not builder.is_empty and indent != self.margin:
            if not item["markers"] and self.is_misaligned(number):
                return self.prose(number, item.end(), self.margin)
            if indent > self.margin:
                builder.mark_fragment()  # A term, above its definition.
            builder.end(fragment=indent > self.margin)
        # Inside a paragraph, "3." or "-" is text that a wrap put first.
        marked = bool(item["markers"]) and builder.is_empty
        column = item.end() if marked else item.start("markers")
        if marked:
            builder.mark_fragment()
        if explicit := _EXPLICIT.match(text, column):
            return self.explicit(number, explicit)
        if text.startswith(">>>", column):
            builder.end()
            return self.after_paragraph(number)
        if text_tables.GRID_BORDER.fullmatch(text, column):
            return self.grid(number, column)
        if builder.is_empty and (field := _FIELD.match(text, column)):
            if _NO_PROSE_FIELD.match(field["name"] or ""):
                return self.after_block(number, indent)
            builder.mark_fragment()
            return self.prose(number, field.end(), self.hanging(number, column))
        return self.prose(number, column, len(text[:column].expandtabs()))

    def is_misaligned(self, number: int) -> bool:
        """It returns whether a line continues the sentence above, although its indent differs."""
        above, text = self.texts[number - 1].strip(), self.texts[number]
        if not text.lstrip()[0].isalnum():
            return False
        if ends_mid_sentence(above):
            return True
        if not text.lstrip()[0].islower() or above.endswith(tuple(".:!?")):
            return False
        if indent_of(text) > self.margin:
            return len(above) > _SHORT_LINE  # A shorter one is a term, and this its definition.
        return self.is_blank(number + 1) or indent_of(self.texts[number + 1]) <= indent_of(text)

    def grid(self, number: int, column: int) -> int:
        """It reads each cell as a small document, but not a table inside another."""
        self.builder.end()
        after = self.after_paragraph(number)
        rows = [Span(min(start + column, end), end) for start, end in self.lines[number:after]]
        for cell in () if self.in_cell else text_tables.grid_cells(self.builder.source, rows):
            self.builder.open_aside(fragment=True, in_grid=True)
            _Reader(self.builder, cell, in_cell=True).read()
            self.builder.close_aside()
        return after

    def hanging(self, number: int, column: int) -> int:
        """It returns the margin of a body that starts beside its marker, at any later indent."""
        return max(
            column + 1, 0 if self.is_blank(number + 1) else indent_of(self.texts[number + 1])
        )

    def prose(self, number: int, column: int, margin: int) -> int:
        start, end = self.lines[number]
        self.builder.copy_line(start + column, end)
        self.margin = margin
        if self.texts[number].rstrip().endswith("::") and (
            self.is_blank(number + 1) or indent_of(self.texts[number + 1]) > margin
        ):
            self.builder.end()
            return self.after_block(number, margin)
        return number + 1

    def explicit(self, number: int, marker: re.Match[str]) -> int:
        """It reads a directive, footnote, target or comment, and returns the next line."""
        self.builder.end()
        name = (marker["directive"] or "").lower()
        version = _VERSION.match(marker.string, marker.end()) if name in sphinx.VERSIONS else None
        column = (version or marker).end()
        opens_prose = version or name in sphinx.ADMONITIONS
        if marker["footnote"] or (opens_prose and column < len(marker.string)):
            return self.prose(number, column, self.hanging(number, marker.start()))
        if opens_prose or name in _TABS:
            number += 1
            while not self.is_blank(number) and _FIELD.match(self.texts[number].lstrip()):
                number += 1
            if version:  # Sphinx prints it after "Added in version 2:".
                self.builder.end(fragment=not self.is_blank(number))
            return number
        if name:
            body = self.head(number, marker, titled=name in sphinx.TITLED)
            return body if name in sphinx.CONTAINERS else self.after_block(number, marker.start())
        if marker.string.strip() == ".." and self.is_blank(number + 1):
            return number + 1
        after = self.after_block(number, marker.start())
        self.builder.switch(self.lines[number].start, self.lines[after - 1].end)
        return after

    def head(self, number: int, marker: re.Match[str], *, titled: bool) -> int:
        """It reads a directive's title and captions, and returns where its body starts."""
        column, prose = marker.end(), titled
        self.builder.end(fragment=True)
        while True:
            if prose:
                self.builder.copy_line(self.lines[number].start + column, self.lines[number].end)
            number += 1
            text = "" if self.is_blank(number) else self.texts[number]
            column = len(text) - len(text.lstrip())
            if indent_of(text) <= marker.start() or _EXPLICIT.match(text, column):
                self.builder.end()
                return number
            if _FIELD.match(text, column):
                self.builder.end(fragment=True)
                caption = _CAPTION.match(text)
                column, prose = caption.end() if caption else column, bool(caption)


def _inline(passage: Passage, targets: Set[str]) -> Passage:
    masks = {
        passage.source_span(Span(*role.span())): references.phrase(
            role[2], "Equation" if role[1] == "eq" else "Figure"
        )
        for role in _NUMBERED.finditer(passage.text)
    }
    passage = replace(passage, masks=masks)
    if targets and anchors.key_of(_ROLE.sub("", passage.text)) in targets:
        passage = passage.guarded(anchors.same_name)
    passage = passage.substitute(_LITERAL_MARK, "").substitute(_FOOTNOTE_MARK, "")
    # A link's text is also a name, by which other links reach its address.
    links = (x for x in _LINK_OR_STYLE.finditer(passage.text) if x[1] and x[0].endswith("`_"))
    named = [link.span() for link in links if anchors.key_of(link[1]) in targets]
    passage = passage.replace(named, STAND_IN)
    passage = passage.unwrap(_LINK_OR_STYLE).substitute(_OPAQUE, STAND_IN)
    return passage.unwrap(EMPHASIS).unwrap(_ESCAPE)


def passages(source: str) -> list[Passage]:
    builder, targets = PassageBuilder(source), anchors.rst_targets(source)
    _Reader(builder, list(lines(source))).read()
    return [_inline(passage, targets) for passage in builder.finish()]
