"""Org, the markup of Emacs's Org mode."""

import re
from bisect import bisect_right
from collections import defaultdict

from gec_lsp.core.text import STAND_IN
from gec_lsp.prose import guards
from gec_lsp.prose.builder import PassageBuilder
from gec_lsp.prose.formats.anchors import key_of
from gec_lsp.prose.passage import Passage
from gec_lsp.prose.scanning import ends_mid_sentence, indent_of, lines

# Any other block may hold code, or the source of a formula or a picture.
_PROSE_BLOCKS = set(
    """abstract aside attention caution center corollary danger definition description details
    exercise hint important info lemma note notes proof proposition quote remark seealso solution
    summary theorem tip warning""".split()
)

_HEADING = re.compile(r"(?P<stars>\*++) ++(?P<keyword>\S++ *+)?")
_STATES = re.compile(r"^[ \t]*+#\+(?:SEQ_|TYP_)?TODO:(.*)", re.MULTILINE | re.IGNORECASE)
# A user's own settings may declare them, out of sight.
_USUAL_STATES = set(
    """TODO DONE NEXT WAIT WAITING HOLD STARTED DOING IN-PROGRESS CANCELED CANCELLED SOMEDAY PROJ
    STRT IDEA KILL""".split()
)
_AFTER_STATE = re.compile(r"(?:\[#\w++\] *+)?(?P<comment>COMMENT\b)?")
_TAGS = re.compile(r"(?<!\S):[\w@#%:]++(?<=:)\s*+$")
_BLOCK = re.compile(r"\s*+#\+(?P<edge>begin|end)(?:_(?P<name>\S++)|:|\s*+$)", re.IGNORECASE)
_ENVIRONMENT = re.compile(r"\s*+\\begin\{([\w*]++)\}")
_DRAWER = re.compile(r"\s*+:[\w-]++:\s*+")
_DRAWERS = ":"  # Any drawer ends in the same way, so they all go by this name.
_ENVIRONMENT_END = re.compile(r"\\end\{([\w*]++)\}")
_KEYWORD = re.compile(r"\s*+#\+(?P<name>[\w-]*+)(?:\[[^][]*+\])?:?\s*+")
_COMMENT = re.compile(r"\s*+#(?:\s|$)")
_NO_PROSE = re.compile(
    r"\s*+(?::(?:\s|$)|(?:SCHEDULED|DEADLINE|CLOSED|CLOCK):|%%\(|-{5,}+\s*+$|\+-[-+]|\|-)"
)
_CELL = re.compile(r"\|(?!\s*+(?::?=|<[lcr]?\d*>))([^|]++)")  # Not a formula, nor a width.
_BULLET = r"(?:\s*+(?:[-+]|\d++[.)]|[a-z][.)])|\s++\*)(?:\s++|$)"
_ITEM = re.compile(rf"{_BULLET}(?:\[@\w++\]\s*+)?(?:\[[ xX-]\]\s++)?")
_TERM = re.compile(r"(?<=\s)::(?:\s++|$)")
_NOTE = re.compile(r"\[fn:[\w-]++\]\s*+")
_REFERENCE = re.compile(r"\[\[([^][]++)\]|(::\*[^\"\n]++)")
_CUSTOM_ID = re.compile(r":CUSTOM_ID:[ \t]*+(\S++)", re.IGNORECASE)
_INPUT = re.compile(r"=([\w-]++)")
_COOKIE = r"\[\d*+(?:%|/\d*+)\]"
_NOT_IN_NAME = re.compile(r"\[\[[^][]*+\](?=\[)")  # A link's address.

_PRESERVES_MARKUP = guards.preserving(
    r"[][*/_=~+|{}<>$^\\]|::|@@", rf"{_BULLET} | \*++\s | \s*+[\#:]"
)

# The marks of a style count only between these. Writers of Chinese put a zero-width space there.
_BEFORE = r"""(?<![^\s\-({\['"*/_+\x80-\U0010ffff])"""
_AFTER = r"""(?![^\s\-.,;:!?'")}\]\[\\*/_+\x80-\U0010ffff])"""
_VERBATIM = re.compile(
    rf"""
    \[\[(?:\\.|[^][]){{1,1000}}+\]\] | (?<=\[)\[(?:\\.|[^][]){{1,1000}}+\](?=\[)
  | {_BEFORE}([=~])(?!\s).{{1,1000}}?(?<!\s)\1{_AFTER}
  | \{{\{{\{{.{{1,400}}?\}}\}}\}} | @@[\w-]{{1,20}}:.{{0,400}}?@@          # a macro, a snippet
  | \bsrc_[^\s\[{{]{{1,40}}(?:\[[^][]*+\])?\{{(?:[^{{}}]|\{{[^{{}}]*+\}})*+\}}
  | \bcall_[^\s\[(]{{1,80}}(?:\[[^][]*+\])?\([^()]*+\)(?:\[[^][]*+\])?
  | \$\$.{{1,2000}}?\$\$ | \\\[.{{1,2000}}?\\\] | \\\(.{{1,1000}}?\\\)
  | \$(?![\s.,;])[^$]{{1,400}}+(?<![\s.,])\$(?![A-Za-z0-9])
  | \\[A-Za-z]++\*?(?:\[[^][]*+\]|\{{(?:[^{{}}]|\{{[^{{}}]*+\}})*+\}})*+   # an entity, or LaTeX
  | (?<=\S)[_^]\{{[^{{}}]*+\}} | (?<=\w)\^\w++
  | (?:(?:--)?[<\[]\d{{4}}-\d\d-\d\d[^]>\n]{{0,60}}[]>])++                 # a time, or a range
  | \[cite[\w/-]{{0,30}}:[^][]*+\] | <<<[^<>]++>>> | <[a-z]{{2,12}}:[^<>]++>
  | \b(?:file|id|doi|mailto|elisp|shell|info|help|attachment|label     # a link, or org-ref's
      |[a-z]{{0,6}}(?:ref|cite[a-z]{{0,6}})):[!-Z^-~]{{0,400}}[\w/]
    """,
    re.VERBOSE | re.DOTALL,
)
_FOOTNOTE = re.compile(r"[ ]?\[fn:[\w-]*+:?((?:[^][]|\[(?:[^][]|\[[^][]*+\])*+\])*+)\]")
_SILENT = re.compile(rf"<<[^<>]++>>|[ ]?{_COOKIE}|[ ]?{_BEFORE}\+(?![\s+])[^+]++(?<!\s)\+{_AFTER}")
_LINK = re.compile(rf"\[{STAND_IN}\[([^][]++)\]\]")
_STYLES = [
    re.compile(rf"{_BEFORE}\{mark}(?!\s)([^{mark}]++)(?<!\s)\{mark}{_AFTER}") for mark in "*/_"
]


class _Reader:
    def __init__(self, source: str) -> None:
        self.source, self.builder = source, PassageBuilder(source)
        self.lines = lines(source)
        declared = re.findall(r"(?<!\S)[^\s(|]+", " ".join(_STATES.findall(source)))
        self.states = _USUAL_STATES.union(declared)
        self.targets = _targets(source)
        self.inputs = set(_INPUT.findall(source))  # Among them, the tables that code reads.
        self.commented: int | None = None  # The level of a heading whose subtree is a comment.
        self.edges = _edges(source)
        self.is_data = False  # Until the next blank line.
        self.bullet: int | None = None  # The indent of the open item's.

    def read(self) -> list[Passage]:
        for line in self.lines:
            text = line.of(self.source)
            if heading := _HEADING.match(text):
                self.heading(line.start, heading)
            elif _COMMENT.match(text):
                self.builder.end()
                self.builder.switch(*line)
            elif self.commented is None and not self.markup(line.start, text) and not self.is_data:
                self.prose(line.start, text)
        return self.builder.finish()

    def fragment(self, start: int, end: int) -> None:
        self.builder.mark_fragment()
        self.builder.copy(start, end)
        self.builder.end()

    def heading(self, start: int, heading: re.Match[str]) -> None:
        self.builder.end()
        self.is_data, self.bullet = False, None
        text, level = heading.string, len(heading["stars"])
        if self.commented is not None and level > self.commented:
            return
        has_state = (heading["keyword"] or "").strip() in self.states
        column = heading.end() - (0 if has_state else len(heading["keyword"] or ""))
        lead = _AFTER_STATE.match(text, column)
        assert lead  # Every part of the pattern is optional.
        self.commented = level if lead["comment"] else None
        end = tags.start() if (tags := _TAGS.search(text, lead.end())) else len(text)
        if self.commented is None:
            names = (text[x:end] for x in (len(heading["stars"]), lead.end()))
            if any(key_of(_NOT_IN_NAME.sub("", x)) in self.targets for x in names):
                self.builder.guard(guards.never)
            self.builder.mark_unsafe()
            self.fragment(start + lead.end(), start + end)

    def skip(self, name: str, start: int) -> int:
        """It passes over the block or drawer that opens there, and returns where that ends.

        One that is never closed is none. Its first lines may still be code, so they are not read.
        """
        edges = self.edges[name]
        index = bisect_right(edges, (start, True))
        closed = index < len(edges) and not edges[index][1]
        self.is_data = not closed and name != _DRAWERS
        while closed and next(self.lines).start < edges[index][0]:
            pass
        return edges[index][0] if closed else start

    def markup(self, start: int, text: str) -> bool:
        """It reads a line of markup and any block it opens, and returns whether it was one."""
        block, keyword = _BLOCK.match(text), _KEYWORD.match(text)
        environment, drawer = _ENVIRONMENT.match(text), _DRAWER.fullmatch(text)
        if not (keyword or environment or drawer or _NO_PROSE.match(text) or not text.strip()):
            return False
        self.builder.end()
        if block:
            name = (block["name"] or "").lower()
            if block["edge"].lower() == "begin" and (self.is_data or name not in _PROSE_BLOCKS):
                end = self.skip(name, start)
                if name == "comment":
                    self.builder.switch(start, end)
        elif keyword:
            name, value = keyword["name"].lower(), text[keyword.end() :].strip()
            if name in ("title", "subtitle", "description", "caption"):
                self.fragment(start + keyword.end(), start + len(text))
            self.is_data |= name == "results" or (name == "name" and value in self.inputs)
        elif environment:
            if rf"\end{{{environment[1]}}}" not in text:
                self.skip(f"{{{environment[1]}", start)
        elif drawer:
            if text.strip().upper() != ":END:":
                self.skip(_DRAWERS, start)
        else:
            # A table of table.el's has cells that must keep their width.
            self.is_data = bool(text.strip()) and (self.is_data or text.lstrip().startswith("+-"))
        return True

    def prose(self, start: int, text: str) -> None:
        builder, indent, column = self.builder, indent_of(text), 0
        if text.lstrip().startswith("|"):
            builder.end()
            for cell in _CELL.finditer(text):
                self.fragment(start + cell.start(1), start + cell.end(1))
            return
        if item := _ITEM.match(text):
            builder.end(fragment=True)
            self.bullet, column = indent, item.end()
            if term := _TERM.search(text, column):
                self.fragment(start + column, start + term.start())
                builder.mark_fragment()
                column = term.end()
        elif note := _NOTE.match(text):
            builder.end()
            self.bullet, column = None, note.end()
        elif self.bullet is not None and indent <= self.bullet:
            builder.end()
            self.bullet = None
        words = text.rstrip().removesuffix("\\\\")
        if column < len(words):
            builder.copy_line(start + column, start + len(words))
        if words != text.rstrip() and not ends_mid_sentence(words):
            builder.mark_fragment()
            builder.end(fragment=True)


def _edges(source: str) -> defaultdict[str, list[tuple[int, bool]]]:
    """It returns, for each name, where a line closes such a block (False) or rules that out."""
    edges = defaultdict[str, list[tuple[int, bool]]](list)
    text = ""
    for line in lines(source):
        above, text = text, line.of(source)
        if block := _BLOCK.match(text):
            edges[(block["name"] or "").lower()].append((line.start, block["edge"][0] in "bB"))
        elif text.strip().upper() == ":END:":
            edges[_DRAWERS].append((line.start, False))
        # A property with no value looks like a drawer, but follows no blank line.
        elif _HEADING.match(text) or (_DRAWER.fullmatch(text) and not above.strip()):
            edges[_DRAWERS].append((line.start, True))
        for name in _ENVIRONMENT_END.findall(text):
            edges[f"{{{name}"].append((line.start, False))
    return edges


def _targets(source: str) -> set[str]:
    """It returns the keys of the headings that links lead to, by text or by GitHub's anchor."""
    names = {(x[1] or x[2]).rpartition("::")[2] for x in _REFERENCE.finditer(source)}
    return set(map(key_of, names - {f"#{x}" for x in _CUSTOM_ID.findall(source)})) - {""}


def _inline(passage: Passage) -> Passage:
    passage = passage.substitute(_SILENT, "").unwrap(_LINK)
    for style in _STYLES:
        passage = passage.unwrap(style)
    return passage.guarded(_PRESERVES_MARKUP)


def passages(source: str) -> list[Passage]:
    found = (x.substitute(_VERBATIM, STAND_IN) for x in _Reader(source).read())
    return [_inline(part) for passage in found for part in passage.with_notes_apart(_FOOTNOTE)]
