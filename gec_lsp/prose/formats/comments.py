"""The text of comments, docstrings and commit messages, in whatever markup their writers use."""

import re
from collections.abc import Iterator, Sequence
from itertools import groupby

from gec_lsp.core.text import HANZI, STAND_IN, Span, columns
from gec_lsp.prose.builder import PassageBuilder
from gec_lsp.prose.directives import SWITCH, is_bare
from gec_lsp.prose.formats import not_prose, text_tables
from gec_lsp.prose.formats.rst import EMPHASIS
from gec_lsp.prose.passage import Passage
from gec_lsp.prose.scanning import ends_mid_sentence, indent_of
from gec_lsp.prose.sentences import without_technical_text

_TYPE = r"(?:\{(?:[^{}]|\{[^{}]*\})*+\}+|\[[^][]*\]+)"
_BARE_TYPE = r"""(?:(?=\S{0,80}(?:[|<\[\\?]|\w\.\w|[a-z][A-Z]))\S++(?<![.,])
    |(?:int|integer|bool|boolean|string|array|table|void|mixed|float|self|static|null
      |\$this)(?!\S))"""
# What comes before the prose of an entry: a tag with its type and name, a label, or a bullet.
_LEAD = re.compile(
    rf"""
    [@\\](?:t?param|arg|argument|prop|property|field|var|template|retval)\b(?:\[[\w, ]*\])?\s*+
      (?:{_TYPE}\s*+)?(?:[^$]{{0,80}}?\$\w+|\S+)?(?:\s++{_TYPE}|\s++{_BARE_TYPE})?[\s:#-]*+
  | [@\\](?:throws?|exception|raises?)\s++(?:{_TYPE}|\S+)[\s:-]*+
  | [@\\](?:returns?|yields?)\b\s*+(?:{_TYPE}|{_BARE_TYPE})?[\s:#-]*+
  | [@\\](?:brief|details|short|summary|desc|description|note|remarks?|warning|todo|deprecated|pre
      |post|doc|fileoverview|apiNote|implNote)\b[\s:-]*+
  | :(?:param|parameter|arg|key|keyword|[ic]?var|raises?|returns?|yields?)\b[^:]*+:(?!`)\s*+
  | \.\.\ (?:note|warning|tip|important|caution|todo|seealso)::\s*+
  | (?:TODO|FIXME|XXX|HACK|NOTE|BUG|SAFETY|NB)\b(?:\([^()]*\))?(?:[:：]|\ -|(?=\ ))\s*+
  | -\ (?:Parameter\ \w+|Returns|Throws):\s*+ | \.[A-Z]{{4,}}(?:\ \w+)?$
  | (?:[-*+•]|\#{{1,6}}|\(?\d{{1,2}}[.)])\s++
  | (?:<(?:p|li|dd|dt|h\d|para|summary|remarks|returns|value|(?:type)?param|exception)\b
      [^<>]*>\s*+)+
    """,
    re.VERBOSE,
)
# `name (type): text`, as in Google's docstrings, and `name -- text`.
_ENTRY = re.compile(
    r"[*@$]{0,2}[\w.\[\], |]{1,60}?(?:\ \((?:[^()]|\([^()]*\))*\))?(?::|\ +--?)(?:\s++|$)"
)
_SECTION = re.compile(
    r"(?:(?:Keyword )?Arg(?:ument)?s|Param(?:eter)?s|Attributes|Returns?|Yields|Raises|Inputs?):?$"
)
_NAMED = re.compile(
    r"""(?:[*@$]{0,2}[a-z_]\w*|[A-Z][a-z]*(?:[A-Z]\w*+|\[.{1,60}\])|`++[^`]++`++)
    (?:\ \((?:[^()]|\([^()]*\))*\):|:|\ +--?)\s++""",
    re.VERBOSE,
)
# These are not prose, nor is what is indented under them.
_OTHER_TAG = re.compile(r"[@\\][A-Za-z][\w-]*+(?!\{)|:[\w -]+:(?:\s|$)|\.\. |\[[^][]+\]: |=\w|\|")
# A NumPy parameter, or a row of columns or of a drawing. What is under it may be prose.
_LAYOUT = re.compile(
    r"[\w*, ]{1,80} : \S|.*?(?:[^.:!?\s] {3,}\S|\t|[-=+|*#~_/]{4}|[\u2500-\u257f])"
)
_UNDERLINE = re.compile(r"([-=~^])\1{3,}")
_FRAME = re.compile(r"(?:[-=*#~/]{2,}\s++)?(.*?)(?:\s[-=#~/]{3,}|\s\*+|\s\\)?$")
# Openers of literal blocks, with their closers.
_LITERALS = [
    (re.compile(opener), re.compile(closer))
    for opener, closer in {
        "^```[^`]*$": "```",
        "^~~~[\\w ]*$": "~~~",
        r"<pre\b|^<code\b[^<>]*>$": r"</pre>|^</code>$",
        r"^[@\\](?:code|verbatim)\b": r"[@\\]end(?:code|verbatim)",
        r"^[@\\]examples?\b": r"^(?=[@\\]\w)",
        r"^(?:>>>|iex>|julia>|\$) ": "^$",
        "^/// script$": "^///$",
    }.items()
]
_STOP = re.compile(r"[.!?。！？][)\"'”’*]{0,3}$|\. [A-Z]")
_CONTINUES = re.compile(r"(?:and|or|but|of|than|that|which|so|because|is|are|an?|the) ")
_CAPITALISED = re.compile(r"[A-Z][a-z]*\b")
# A wrap leaves no line shorter than this.
_SHORT_LINE = 45

_OPAQUE = re.compile(
    r"""
    (?::[\w:]{1,30}:)?`{1,3}+[^`]{1,200}`+_{0,2} | `[^`'\s]{1,80}' | \{@[^{}]*+\}
  | \b[a-z]{2,12}://[!#-;=?-~]*[\w/] | (?<!\S)\|[^|\s]{1,80}\|
  | <(code|c|tt|var|kbd|see)\b[^<>]*(?<!/)>.{0,200}?</\1> | <\w++\s[^<>]*/>
  | \b[A-Z]<[^<>]*> | &\#?\w+;
  | (?<![\w\]])\[[!-Z^-~]+\](?![(\[]) | (?<![\w\]])\[[^][]+\]\[\]
  | (?<!\w)(["'])[!\#-&(-~]{1,80}\2(?!\w)
  | (?<![\w.$])[A-Za-z_$][\w.$]{0,80}+
    (?:\((?!e?s\))(?:[\n -'*-~]|\([^()]*\))*+\)|\[[^][]*\]|<[\w, ]*>)+
  | \$?\{[^{}]*\} | \$[^$\s][^$]{0,80}(?<!\s)\$ | %(?:\(\w+\))?[a-z]\b | [@\\][pac]\ \w+
  | (?<![\w.-])[\w.-]{1,60}+(?:(?:\ ?(?:[=!<>+:]=+|=|->|=>|&&|\|\|)\ ?|\ [*+<>]\ )[\w.-]*\w)+
  | (?<![\w*/])[*&\#]{1,2}[A-Za-z_]\w*+(?![*\w]) | (?<![\w./-])\w{2,40}+(?:\.[A-Z]\w+)+
    """,
    re.VERBOSE | re.ASCII,
)
# Beside code, these are identifiers. In a document they are more often the names of products.
_IDENTIFIER = re.compile(
    r"""
    \b(?:[A-Z]++[a-z0-9]++[A-Z] | [A-Z]{2,}+[a-z]{2} | [A-Za-z]++\d | 0x)\w*(?:\.\d+)*
    """,
    re.VERBOSE | re.ASCII,
)
_LINK = re.compile(r"\[([^][]++)\](?:\([^()\s]*\)|\[[^][]+\])")
_HTML_TAG = re.compile(
    r"""</?(?:a|b|br|dd|dl|dt|em|h\d|i|li|ol|p|strong|ul|para|summary|remarks|returns|value
    |(?:type)?param|exception)\b[^<>]*>""",
    re.VERBOSE,
)
_PLACEHOLDER = re.compile(r"<[^<>\s][^<>]{0,60}>")
_BACKTICKS = re.compile("`+")
_ESCAPED = re.compile(r"\\([\"'])")


def read(builder: PassageBuilder, lines: Sequence[Span]) -> None:
    """It adds the prose of one comment, whose `lines` have lost their markers."""
    lines = list(_without_directives(builder, lines))
    notice = any(not_prose.is_notice(line.of(builder.source).strip()) for line in lines)
    reader, done = _Reader(builder), 0
    for number, line in enumerate(lines):
        if number >= done and text_tables.SIMPLE_BORDER.fullmatch(line.of(builder.source)):
            _read_paragraphs(reader, lines[done:number], notice=notice)
            done = number if reader.closer else text_tables.read_simple(builder, lines, number)
    _read_paragraphs(reader, lines[done:], notice=notice)


def _read_paragraphs(reader: "_Reader", lines: Sequence[Span], *, notice: bool) -> None:
    builder = reader.builder
    texts = [line.of(builder.source) for line in lines]
    for _, group in groupby(zip(lines, texts, strict=True), lambda row: not row[1].strip()):
        rows = list(group)
        whole = " ".join(text.strip() for _, text in rows)
        tabular = any(text_tables.DASHED_BORDER.fullmatch(text) for _, text in rows)
        if (tabular and not reader.closer) or (notice and not_prose.is_legal(whole)):
            builder.switch(rows[0][0].start, rows[-1][0].end)
            continue
        stops = _reach_full_stop([text.strip() for _, text in rows])
        for (line, text), stopped in zip(rows, stops, strict=True):
            reader.line(line.start, text, stopped=stopped)
    builder.end()


def _without_directives(builder: PassageBuilder, lines: Sequence[Span]) -> Iterator[Span]:
    """It yields the lines without their directives, which it obeys. A bare `on` or `off` stays."""
    for line in lines:
        text = line.of(builder.source)
        switch = SWITCH.search(text)
        if (
            not switch
            or any(map(is_bare, SWITCH.finditer(text)))
            or len(_BACKTICKS.findall(text, 0, switch.start())) % 2  # It is only quoted.
        ):
            yield line
            continue
        builder.switch(*line)
        if prose := text[: switch.start()].rstrip(" \t#/*;%<!([-"):
            yield Span(line.start, line.start + len(prose))


def _reach_full_stop(lines: list[str]) -> list[bool]:
    """It returns, for each line, whether a stop comes before another comment seems to start."""
    found, following = [False], ""
    for line in reversed(lines):
        fresh = _CAPITALISED.match(following) and len(line) < _SHORT_LINE
        continues = ends_mid_sentence(line) or not (fresh or _LEAD.match(following))
        found.append(bool(_STOP.search(line) or (continues and found[-1])))
        following = line
    return found[:0:-1]


class _Reader:
    def __init__(self, builder: PassageBuilder) -> None:
        self.builder = builder
        self.previous = ""  # The last line of prose.
        self.margin: int | None = None  # Its indent, or that of its text if it had a lead.
        self.skip_over: int | None = None  # Lines indented by more than this are not prose.
        self.closer: re.Pattern[str] | None = None
        self.section: int | None = None  # The indent of a heading such as "Args:".
        self.first = True

    def line(self, start: int, raw: str, *, stopped: bool) -> None:
        text, indent = raw.strip(), indent_of(raw)
        start += len(raw) - len(raw.lstrip())
        # The first line follows the opening marker, so its indent says nothing of the next one's.
        first, self.first = self.first, False
        if self.is_skipped(start, text, None if first else indent) or (
            not stopped and self.is_example(text, indent)
        ):
            self.builder.end()
            return
        lead = _LEAD.match(text) or self.entry(text, indent)
        column = lead.end() if lead else 0
        framed = _FRAME.match(text[column : column + not_prose.before_directive(text[column:])])
        assert framed  # Every part of the pattern is optional.
        prose = framed[1].rstrip()
        # A wrap may leave a formula or a quoted call alone on a line.
        wrapped = not lead and not self.builder.is_empty and ends_mid_sentence(self.previous)
        if not lead and _OTHER_TAG.match(text) and not wrapped:
            self.builder.end()
            self.skip_over = None if "version" in text or "deprecated" in text else indent
        elif _UNDERLINE.fullmatch(text) and len(text) >= columns(self.previous):
            self.builder.underline(self.previous, text)
            self.margin = None
        elif _LAYOUT.match(prose) or not any(map(str.isalnum, prose)):
            self.builder.end()
            self.margin = None
        elif not_prose.is_code(prose) and not (wrapped and stopped):
            self.builder.end()
            self.skip_over = None if first and not indent else indent
        else:
            if lead or framed.start(1) or not self.continues(prose, indent, stopped):
                self.builder.end(fragment=bool(lead))
            start += column + framed.start(1)
            self.builder.copy_line(start, start + len(prose) - prose.endswith("::"))
            self.previous, self.margin = prose, None if first and not indent else indent
            if prose.endswith("::"):
                self.skip_over = self.margin

    def is_skipped(self, start: int, text: str, indent: int | None) -> bool:
        if SWITCH.search(text) and "`" not in text:
            self.builder.switch(start, start + len(text))
            return True
        if self.closer:
            closing = self.closer.search(text)
            self.closer = None if closing else self.closer
            if not closing or closing[0]:
                return True
        if not text or (indent and self.skip_over is not None and indent > self.skip_over):
            return True
        self.skip_over = None
        for opener, closer in _LITERALS:
            if opening := opener.search(text):
                closed = opening.end() < len(text) and closer.search(text, opening.end())
                self.closer = None if closed else closer
                return True
        if _SECTION.match(text):
            self.section, self.margin = indent or 0, None
            return True
        return not_prose.is_directive(text)

    def is_example(self, text: str, indent: int) -> bool:
        """It returns whether the line opens a block that is indented to set it off from prose."""
        if self.margin is None or indent < self.margin + 2:
            return False
        set_off = self.builder.is_empty or self.previous.endswith(":")
        # Prose is indented too, under a label or as a list.
        if not set_off or _LEAD.match(text) or _CAPITALISED.match(text) or self.entry(text, indent):
            return False
        self.skip_over = indent - 1
        return True

    def entry(self, text: str, indent: int) -> re.Match[str] | None:
        if not self.builder.is_empty and ends_mid_sentence(self.previous):
            return None
        in_section = self.section is not None and indent > self.section
        return (_ENTRY if in_section else _NAMED).match(text)

    def continues(self, line: str, indent: int, stopped: bool) -> bool:
        """It returns whether the line continues the last. Comments often have no stop to tell."""
        previous = self.previous
        if ends_mid_sentence(previous) or previous.endswith(tuple(".!?。！？")):
            return True
        if self.margin is not None and indent != self.margin:
            return indent > self.margin and " " in previous and not _CAPITALISED.match(line)
        if HANZI.match(previous[-1:]):
            full = columns(previous) > _SHORT_LINE + 15
            return full or (stopped and ("，" in previous or len(line) <= 2 * len(previous) + 4))
        if _CAPITALISED.match(line):
            return stopped and len(previous) > _SHORT_LINE + 15
        begun = _CAPITALISED.match(previous) and line[0].islower() and previous.count(" ") > 1
        return bool(stopped or begun or len(previous) > _SHORT_LINE or _CONTINUES.match(line))


def inline(passage: Passage) -> Passage:
    """It returns the passage with stand-ins for code, and without emphasis, links and tags."""
    passage = passage.unwrap(_LINK).unwrap(EMPHASIS).substitute(_HTML_TAG, "")
    passage = passage.substitute(_OPAQUE, STAND_IN).substitute(_PLACEHOLDER, STAND_IN)
    return without_technical_text(passage.unwrap(_ESCAPED)).substitute(_IDENTIFIER, STAND_IN)
