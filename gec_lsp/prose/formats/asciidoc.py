"""AsciiDoc, as Asciidoctor reads it."""

import re
from collections import deque

from gec_lsp.core.text import STAND_IN, Span
from gec_lsp.prose import guards
from gec_lsp.prose.builder import PassageBuilder
from gec_lsp.prose.formats.anchors import key_of
from gec_lsp.prose.formats.asciidoc_tables import prose_cells
from gec_lsp.prose.passage import Passage
from gec_lsp.prose.scanning import ends_mid_sentence, lines

_ADMONITIONS = "NOTE|TIP|IMPORTANT|WARNING|CAUTION"
# Under any other style, a paragraph or an open block may be code, or the source of a diagram.
_PROSE_STYLE = re.compile(
    rf"|{_ADMONITIONS}|abstract|example|lead|normal|open|partintro|quote|sidebar|tabs"
)
# Under these, not even a line that looks like a title or an item is one.
_CODE_STYLES = {"comment", "listing", "literal", "pass", "source", "stem", "verse"}

_FRONT_MATTER = re.compile(r"---\n.*?\n---\n", re.DOTALL)
_DELIMITER = re.compile(
    r"""(?P<verbatim>-{4,}+|\.{4,}+|\+{4,}+|/{4,}+|```(?!`)[^`]*+)
      | (?P<table>[|!,:]={3,}+) | (?P<open>--|~{4,}+) | ={4,}+ | \*{4,}+ | _{4,}+""",
    re.VERBOSE,
)
_ATTRIBUTES = re.compile(r"""\[(?:(?P<style>[\w-]++)(?=[]\#.%,])|(?=[]\w.\#%{,"'\[])).*\]""")
_ENTRY = re.compile(r":!?\w[^:]*+:(?:\s|$)")
_COMMENT = re.compile(r"//(?!/)")
_PREPROCESSOR = re.compile(r"(?:ifn?def|ifeval|endif|include)::[^\[]*+\[.*\]")
_BLOCK_MACRO = re.compile(r"\w[\w-]*+::(?!\s)[^\[]*+\[.*\]")
_DESCRIPTION = re.compile(r"""image::[^\[]*+\[(?:"([^"]++)"|([^]=,"]++)(?=[],]))""")
_NO_WORDS = re.compile(r"'{3,}+|<{3,}+|([-*_])( *)\1\2\1|-- .*")  # Or a quotation's author.
_SECTION = re.compile(r"(?P<level>={1,6}|\#{1,6})[ \t]++")
_UNDERLINE = re.compile(r"([-=~^+])\1++")
_BLOCK_TITLE = re.compile(r"\.(?=\.?[^\s.])")
_MARKER = r"[ \t]*+(?:-|\*++|\.++|•|\d++\.|[a-zA-Z]\.|[IVXivx]++\)|<(?:\d++|\.)>)[ \t]++"
_ITEM = re.compile(rf"{_MARKER}(?:\[[ x*]\][ ])?")
_TERM = re.compile(r"(?<=[^\s:])(?::{2,4}|;;)(?:[ \t]++|$)")
_LABEL = re.compile(rf"(?:{_ADMONITIONS}):[ \t]++|(?:>[ ]?)++")
_REFERENCE = re.compile(r"(?:<<|\bxref:)([^,>\[\n]{1,400})|\blink:\#([^\[\s]{1,400})")
_ANCHOR = re.compile(r"\[(?:\[|\w{0,20}\#|id=\"?)([\w:.-]++)")
_ID_PREFIX = re.compile(r"^:idprefix: *+(\S*)", re.MULTILINE)

_PRESERVES_MARKUP = guards.preserving(
    r"[][*_`#+^~{}<>|\\=]|::|;;|(?<=\s)[adehlmsv](?=\|)",  # The last is a cell's style.
    rf"{_MARKER} | \s++ | (?:{_ADMONITIONS}): | [.:/] | --",
)

# Writers also put code in quotation marks, and in the older syntax these mean just that.
_CURLY_QUOTES = re.compile(r"""(?<=["'])`(\w++,?(?:\s[\w']++[,.?!]?)++)`(?=["'])""")
_OLDER_SYNTAX = re.compile(r"\A\s*+.++\n=++\n|^:compat-mode:", re.MULTILINE)
_IN_BRACKETS = r"\[(?:\\\]|[^]]){0,1000}+\]"
_VERBATIM = re.compile(
    rf"""
    (?<![A-Za-z0-9+])(\+{{2,3}}+).{{1,1000}}?\1 | ``[^`]{{1,400}}?'' | (``|\$\$).{{1,1000}}?\2
  | (?<![A-Za-z0-9+`])([`+])(?=\S).{{1,1000}}?(?<=\S)\3(?![A-Za-z0-9`+])
  | \b(?:pass|stem|latexmath|asciimath|kbd|btn):[a-z,]{{0,40}}{_IN_BRACKETS}
  | \b(?:image|icon|menu):[^\s\[:][^\[\n]{{0,400}}+{_IN_BRACKETS}
  | \\\(.{{1,400}}?\\\) | \\?\{{[\w:!-]{{1,100}}\}} | &\#?\w{{1,32}};
  | \[\.?line-through\](\#\#?).{{1,400}}?\4
    """,
    re.VERBOSE | re.DOTALL,
)
_FOOTNOTE = re.compile(r"[ ]?footnote:[\w-]{0,80}\[((?:[^][]|\[[^][]*+\])*+)\]")
_SILENT = re.compile(
    rf"""
    \[\[\[?[^][]{{1,200}}\]\]\]? | \(\(\([^()]{{1,200}}\)\)\)  # an anchor, an index term
  | \b(?:anchor:[\w:.-]{{1,200}}|indexterm:)\[[^][]*+\]
  | \[[\w.\#%\ -]{{1,100}}\](?=[*_\#{STAND_IN}]) | (?<=\w)`(?=')           # a role, an apostrophe
    """,
    re.VERBOSE,
)
# With an equals sign, a link's text is a list of attributes.
_LINK = re.compile(
    r"""
    <<[^<>,]{1,400}+,\s*+([^<>]{1,400}+)>> | \(\(([^()]{1,200}+)\)\)
  | \b(?:(?:https?|ftp|irc|file)://|link:|xref:)[^\s\[]{1,400}+\[([^][=^]{1,400}+)\^?\]
  | \bindexterm2:\[([^][]++)\]
    """,
    re.VERBOSE,
)
_OPAQUE = re.compile(
    rf"""
    <<[^<>]{{1,400}}>> | \b[a-z]\w{{1,20}}:[^\s\[]{{0,400}}+{_IN_BRACKETS}
  | \^[^\s^]{{1,100}}\^ | ~[^\s~]{{1,100}}~ | \\[*_\#|]\S{{0,100}}
    """,
    re.VERBOSE,
)
_STYLES = [
    re.compile(pattern.replace("M", mark))
    for pattern in (
        r"MM(?=[^M])(.{1,1000}?)MM",
        r"(?<![A-Za-z0-9M])M(?!\s)([^M]++)(?<!\s)M(?![A-Za-z0-9])",
    )
    for mark in (r"\*", "_", "#")
]


class _Reader:
    def __init__(self, source: str) -> None:
        self.source, self.builder = source, PassageBuilder(source)
        front = _FRONT_MATTER.match(source)
        # A table gives way to the lines of its cells, with None around each cell.
        self.lines = deque[Span | None](lines(source, front.end() if front else 0))
        self.targets = _targets(source)
        self.blocks: list[str] = []  # The delimiters of those that are open.
        self.attributes: list[re.Match[str]] = []  # For the next block.
        self.in_paragraph = self.in_list = self.in_cell = self.after_term = self.attached = False

    def read(self) -> list[Passage]:
        while self.lines:
            if line := self.lines.popleft():
                text = line.of(self.source).rstrip()
                self.line(line.start, text)
            else:
                self.in_cell, self.in_list = not self.in_cell, False
                self.attributes.clear()
                self.end()
        return self.builder.finish()

    def following(self) -> str | None:
        line = self.lines[0] if self.lines else None
        return line and line.of(self.source).rstrip()

    def take_until(self, last: str) -> Span:
        """It consumes the lines up to and including `last`, and returns those before it."""
        start = end = self.lines[0].start if self.lines and self.lines[0] else 0
        while (text := self.following()) is not None:
            line = self.lines.popleft()
            if not line or text == last:
                break
            end = line.end
        return Span(start, end)

    def skip_paragraph(self) -> None:
        """It skips a paragraph. In a list, the next item ends it too."""
        while (text := self.following()) and text != "+" and text not in self.blocks[-1:]:
            if self.in_list and _ITEM.match(text) and not text[0].isspace():
                break
            self.lines.popleft()

    def end(self, *, fragment: bool = False) -> None:
        self.builder.end(fragment=fragment or self.in_cell or self.in_list)
        self.in_paragraph = False

    def take_style(self) -> str:
        style = next((x["style"] for x in reversed(self.attributes) if x["style"]), "")
        self.attributes.clear()
        return style

    def line(self, start: int, text: str) -> None:
        if _COMMENT.match(text):
            self.builder.switch(start, start + len(text))
        elif not text or text == "+":
            self.attached = self.attached or bool(text)
            self.end()
        elif _PREPROCESSOR.fullmatch(text):  # The lines on its two sides may never meet.
            self.builder.mark_fragment()
            self.builder.end(fragment=self.in_paragraph)
        elif delimiter := _DELIMITER.fullmatch(text):
            self.delimited(delimiter)
        elif attributes := _ATTRIBUTES.fullmatch(text):
            self.end()
            self.attributes.append(attributes)
        elif self.in_paragraph:
            if not (self.in_list and self.item(start, text)):
                self.prose(start, text, 0)
        elif not self.preface(start, text):
            self.block(start, text)

    def delimited(self, delimiter: re.Match[str]) -> None:
        text, attributes = delimiter[0], " ".join(x[0] for x in self.attributes)
        style, self.after_term = self.take_style(), False
        self.in_list, self.attached = self.in_list and self.attached, False
        self.end()
        if text in self.blocks[-1:]:
            self.blocks.pop()
        elif delimiter["table"]:
            cells = prose_cells(self.source, self.take_until(text), text[0], attributes)
            rows = [x for cell in cells for x in (None, *lines(self.source, *cell), None)]
            self.lines.extendleft(reversed(rows))
        elif (
            delimiter["verbatim"]
            or style in _CODE_STYLES
            or (delimiter["open"] and not _PROSE_STYLE.fullmatch(style))
        ):
            body = self.take_until("```" if text[0] == "`" else text)
            if text[0] == "/" or style == "comment":
                self.builder.switch(*body)
        else:
            self.blocks.append(text)

    def preface(self, start: int, text: str) -> bool:
        """It reads a line that comes before a block, and returns whether it was one."""
        if _ENTRY.match(text):
            while text.endswith((" \\", " +")) and (text := self.following() or ""):
                self.lines.popleft()
        elif _BLOCK_TITLE.match(text):
            self.title(start + 1, text[1:])
        else:
            return False
        return True

    def block(self, start: int, text: str) -> None:
        style, after_term = self.take_style(), self.after_term
        self.in_list = self.in_list and (self.attached or after_term)
        self.attached = self.after_term = False
        self.end()
        if style in _CODE_STYLES:
            self.skip_paragraph()
            if style == "comment":
                self.builder.switch(start, start + len(text))
        elif _BLOCK_MACRO.fullmatch(text):
            if description := _DESCRIPTION.match(text):
                first, last = description.span(description.lastindex or 0)
                self.builder.open_aside(fragment=True, quotes=',"')
                self.builder.copy(start + first, start + last)
                self.builder.close_aside()
        elif section := _SECTION.match(text):
            self.title(
                start + section.end(), text[section.end() :].removesuffix(f" {section['level']}")
            )
            if section["level"] == "=":
                self.skip_header()
        elif not (self.in_list or self.in_cell or self.blocks) and self.is_underlined(text):
            underline = self.following() or ""
            self.lines.popleft()
            self.builder.guard(guards.same_width)
            self.title(start, text)
            if underline[0] == "=":
                self.skip_header()
        elif _NO_WORDS.fullmatch(text):
            pass
        elif style == "bibliography":
            self.skip_paragraph()
        elif self.item(start, text):
            pass
        elif not _PROSE_STYLE.fullmatch(style) or (
            text[0].isspace() and not (after_term or style == "normal")
        ):
            self.skip_paragraph()
        else:
            self.prose(start, text, 0)

    def is_underlined(self, text: str) -> bool:
        """It returns whether the next line underlines the text, give or take a character."""
        rule = self.following() or ""
        if not _UNDERLINE.fullmatch(rule) or not any(map(str.isalnum, text)):
            return False
        if abs(len(rule) - len(text)) < 10:  # A fix could make it so.
            self.builder.guard(guards.same_width)
        return abs(len(rule) - len(text)) < 2

    def skip_header(self) -> None:
        """It skips the lines of the authors and the revision."""
        for _ in range(2):
            text = self.following()
            if text and not text.startswith((":", "//", "[", "ifdef", "ifndef", "include:")):
                self.lines.popleft()

    def title(self, start: int, text: str) -> None:
        # An attribute's value is part of the name that links know a title by.
        if key_of(text) in self.targets or (self.targets and "{" in text):
            self.builder.guard(guards.never)
        self.builder.mark_fragment()
        self.builder.mark_unsafe()
        self.builder.copy(start, start + len(text))
        self.end()

    def item(self, start: int, text: str) -> bool:
        """It reads the first line of a list's item, and returns whether it was one."""
        marker = _ITEM.match(text) or _TERM.search(text)
        if not marker:
            return False
        self.in_list = True
        self.end()
        if marker.re is _TERM:
            self.title(start, text[: marker.start()])
            self.after_term = marker.end() == len(text)
        if marker.end() < len(text):
            self.prose(start, text, marker.end())
        return True

    def prose(self, start: int, text: str, column: int) -> None:
        label = _LABEL.match(text, column) if not self.in_paragraph or text[0] == ">" else None
        column, words = label.end() if label else column, text.removesuffix(" +")
        if column >= len(words):
            self.end()
            return
        if text.startswith("-- ", column):  # The author of the quotation above.
            return
        self.builder.copy_line(start + column, start + len(words))
        self.in_paragraph = True
        continues = ends_mid_sentence(words) or (self.following() or "")[:1].islower()
        if words != text and not continues:
            self.builder.mark_fragment()
            self.builder.end(fragment=True)


def _targets(source: str) -> set[str]:
    """It returns the keys of the titles that cross-references lead to, by text or derived id."""
    names = {(x[1] or x[2]).rpartition("#")[2] for x in _REFERENCE.finditer(source)}
    prefix = found[1] if (found := _ID_PREFIX.search(source)) else ""
    return {key_of(x.removeprefix(prefix)) for x in names - set(_ANCHOR.findall(source))} - {""}


def _inline(passage: Passage) -> Passage:
    passage = passage.substitute(_SILENT, "").unwrap(_LINK).substitute(_OPAQUE, STAND_IN)
    for style in _STYLES:
        passage = passage.unwrap(style)
    return passage.guarded(_PRESERVES_MARKUP)


def passages(source: str) -> list[Passage]:
    found = _Reader(source).read()
    if not _OLDER_SYNTAX.search(source):
        found = [passage.unwrap(_CURLY_QUOTES) for passage in found]
    found = [passage.substitute(_VERBATIM, STAND_IN) for passage in found]
    return [_inline(part) for passage in found for part in passage.with_notes_apart(_FOOTNOTE)]
