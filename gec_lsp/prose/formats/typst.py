"""Typst: markup, in which `#` opens code, in which `[` opens markup again."""

import re
from typing import Literal

from gec_lsp.core.text import HAN, STAND_IN, Span
from gec_lsp.prose import references
from gec_lsp.prose.builder import PassageBuilder
from gec_lsp.prose.meanings import REFERENCE, UNKNOWN
from gec_lsp.prose.passage import Passage
from gec_lsp.prose.scanning import BLANK_LINE, Lookahead

# Their content is part of the sentence.
_STYLES = set("box emph highlight link overline smallcaps strike strong text underline".split())
_SILENT = set("cite footnote h index label linebreak metadata".split())
_BLOCKS = set(
    """align bibliography block colbreak columns enum figure grid heading image line list lorem
    outline pad pagebreak parbreak place rect stack table terms v""".split()
)
_STATEMENTS = set("import include let return set show".split())
# These end with their last block, and the line goes on.
_BRANCHES = {"for", "if", "while"}
_DESCRIBED = {"equation", "figure", "image", "math.equation"}

_ANYWHERE = r"(?P<comment>//.*|/\*) | (?P<raw>`+) | (?P<maths>\$)"
_MARKUP = re.compile(
    rf"""
    (?P<address>https?://[^\s<>\[\]]*[\w/])
  | (?<![A-Za-z0-9])@(?P<target>\w(?:[\w:.-]*\w)?)(?:\[[^][]*+\])?
  | \#ref\(<(?P<referred>[\w:.-]+)>\)
  | {_ANYWHERE}
  | \\(?P<escaped>u\{{\w+\}}|\S) | (?P<space>~|\\)
  | \#(?:context\b[ \t]*+)?(?P<call>[^\W\d][\w-]*+(?:\.[^\W\d][\w-]*+)*+|(?=[({{\["]))
  | (?P<blank>(?={BLANK_LINE})\n)
  | (?:^|(?<=\[))[ \t]*+(?P<marker>=+|[-+/]|\d+\.)[ \t]+
  | (?P<label>[ ]?<[\w:.-]+>)
  | (?P<dash>---|--(?![A-Za-z])|(?<=\w)--)
  | (?<![A-Za-z0-9])[*_] | [*_](?![A-Za-z0-9]) | -\? | [][]
    """,
    re.VERBOSE | re.MULTILINE,
)
_CODE = re.compile(
    rf"""{_ANYWHERE} | "(?:[^"\\\n]|\\.)*+"? | (?P<paragraph>\n\n(?=[A-Z=]|{HAN}))
       | [][(){{}};\n]""",
    re.VERBOSE,
)
_COMMENT_MARK = re.compile(r"/\*|\*/")
_METHOD = re.compile(r"(?:\.[a-z][\w-]*+(?=\())?")
_FUNCTION = re.compile(r"[\w-]*\Z")
_DESCRIPTION = re.compile(r"\b(?:alt|caption):\s*\Z")
_ESCAPE = re.compile(r"\\(?:u\{\w*\}|.)")
_ESCAPES = {'\\"': '"', "\\n": " "}
_TITLE = re.compile(r"(?<![\w-])(?:(?:(?:sub)?title|heading):|heading\((?:\w+: ?\w+, ?)*)\s*\Z")
_ABSTRACT = re.compile(r"(?<![\w-])abstract:\s*\Z")
# It may have several lines, unless it is only not closed yet.
_WHOLE_STRING = re.compile(r'"((?:[^"\\]|\\.)*+)"(?=\s*+[,)+])')
_BRANCH_CONTINUES = re.compile(r"\s*+else\s*+(?=[\[{]|if\b)|[ \t]*+(?=[\[{]|[=!<>]=)")
# Not the argument of `cite`, which names a work.
_LABEL = re.compile(r"(?<!\()(?<!, )<([\w:.-]+)>")
_WORD_FOLLOWS = re.compile(r"[ \t]++[a-z]")
_SENTENCE_ENDED = re.compile(r"(?:^|[.!?。！？])\s*$")
_LOWERCASE = re.compile(r"\s*+[a-z]")
# After these a reference is a noun, as in "shown in Figure 2".
_BEFORE_A_NOUN = re.compile(
    r"(?:^|[.,:;(]|\b(?:and|as|at|by|from|in|of|on|or|see|than|to|with)|[^\x00-\x7f])\s*$",
    re.IGNORECASE,
)

# What is open: code, as a statement or in brackets; or markup, in a sentence or apart from it.
_Mode = Literal["statement", "branch", "code", "inline", "aside", "bracket"]


class _Reader:
    """Each method reads one construct, and returns where reading goes on."""

    def __init__(self, source: str) -> None:
        self.source, self.builder, self.ahead = source, PassageBuilder(source), Lookahead(source)
        self.open: list[tuple[_Mode, str]] = []  # With the function whose argument it is.
        self.heading_end: int | None = None
        self.labels = set(_LABEL.findall(source))

    def in_code(self) -> bool:
        return bool(self.open) and self.open[-1][0] in ("statement", "branch", "code")

    def read(self) -> list[Passage]:
        position = 0
        while match := (_CODE if self.in_code() else _MARKUP).search(self.source, position):
            if self.in_code():
                position = self.code(match)
            else:
                self.text(position, match.start())
                position = self.markup(match)
        if not self.in_code():
            self.text(position, len(self.source))
        return self.builder.finish()

    def text(self, start: int, end: int) -> None:
        if self.heading_end is not None:
            self.builder.mark_unsafe()
        if self.heading_end is not None and self.heading_end <= end:
            stop, self.heading_end = max(start, self.heading_end), None
            self.builder.copy(start, stop)
            self.builder.end()
            start = stop
        self.builder.copy(start, end)

    def markup(self, match: re.Match[str]) -> int:
        start, end = match.span()
        if match["comment"]:
            return self.comment(match)
        if match["call"] is not None:
            return self.call(match["call"], start, end)
        if match["raw"] or match["maths"]:
            end = self.literal_end(match)
            self.literal(start, end)
        elif match["address"]:
            self.builder.stand_in(start, end)
        elif label := match["target"] or match["referred"]:
            self.reference(label, start, end)
        elif escaped := match["escaped"]:
            if escaped[0].isalpha():
                self.builder.stand_in(start, end, meaning=UNKNOWN)
            else:
                self.builder.add(escaped, start, end)
        elif match["space"]:
            self.builder.add(" ", start, end)
        elif match["dash"]:
            self.builder.add("–" if match[0] == "--" else "—", start, end)
        elif match["blank"] or match["marker"]:
            self.builder.end(fragment=bool(match["marker"]))
            if "=" in match[0] and (line_end := self.ahead.find(r"\n", end)):
                self.heading_end = line_end.start()
        elif match[0] == "]" and self.open and self.open[-1][0] != "bracket":
            return self.close(end)
        elif match[0] in ("[", "]"):
            self.builder.copy(start, end)
            if match[0] == "[":
                self.open.append(("bracket", ""))
            elif self.open:
                self.open.pop()
        return end

    def reference(self, label: str, start: int, end: int) -> None:
        """It adds a reference. A label that nothing explains is taken for a citation."""
        if label in self.labels or references.noun_of(label):
            self.builder.stand_in(start, end, references.phrase(label), REFERENCE)
        elif self.source[start] == "#" or _BEFORE_A_NOUN.search(self.builder.tail(8)):
            self.builder.stand_in(start, end, meaning=REFERENCE)
        else:
            self.builder.omit(end)

    def literal(self, start: int, end: int) -> None:
        """It adds raw text or maths. A display may hold a stop, so it ends the passage."""
        fenced = self.source.startswith("```", start)
        if not fenced:
            self.builder.stand_in(start, end)
        if fenced or self.source.startswith(("$ ", "$\n"), start):
            self.builder.end(fragment=bool(_LOWERCASE.match(self.source, end)))

    def literal_end(self, match: re.Match[str]) -> int:
        if match[0] == "``":
            return match.end()
        closing = self.ahead.find(match["raw"] or r"(?<!\\)\$", match.end())
        return closing.end() if closing else match.end()

    def comment(self, match: re.Match[str]) -> int:
        end, depth = match.end(), int(match[0] == "/*")
        while depth:
            mark = _COMMENT_MARK.search(self.source, end)
            end = mark.end() if mark else len(self.source)
            depth = depth + (1 if mark[0] == "/*" else -1) if mark else 0
        self.builder.switch(match.start(), end)
        return end

    def call(self, name: str, start: int, end: int) -> int:
        if name in _STATEMENTS:
            self.builder.mark_fragment()
            self.builder.end()
            self.open.append(("statement", ""))
            return end
        if name in _BRANCHES:
            if _SENTENCE_ENDED.search(self.builder.tail(8)):
                self.builder.end()
            else:
                self.builder.stand_in(start, end, meaning=UNKNOWN)
            self.open.append(("branch", ""))
            return end
        if name in _BLOCKS:
            self.builder.end()
        elif name == "cite" and _BEFORE_A_NOUN.search(self.builder.tail(8)):
            self.builder.stand_in(start, end, meaning=REFERENCE)
            name = "ref"
        elif name in _SILENT or (name in _STYLES and self.source.startswith(("(", "["), end)):
            pass
        elif not (self.builder.is_empty and self.source.startswith(("(", "["), end)):
            self.builder.stand_in(start, end, meaning=UNKNOWN)
        return self.arguments(name, end)

    def arguments(self, name: str, position: int) -> int:
        """It opens the function's next arguments, if it has any more."""
        mark = self.source[position : position + 1]
        if mark == "(" or (mark == "{" and not name):
            self.open.append(("code", name))
        elif mark == "[" and name in _STYLES:
            self.open.append(("inline", name))
        elif mark == "[":
            self.open.append(("aside", name))
            self.builder.open_aside(fragment=name != "footnote")
        else:
            if name in _SILENT:
                self.builder.omit(position)
            elif self.builder.is_empty and _WORD_FOLLOWS.match(self.source, position):
                # It prints the first words.
                self.builder.stand_in(position - 1, position, meaning=UNKNOWN)
            return position + (mark == ";")
        return position + 1

    def close(self, end: int) -> int:
        mode, name = self.open.pop()
        if mode == "aside":
            self.builder.close_aside()
        if self.open and self.open[-1][0] == "branch" and self.source[end - 1] != ")":
            if more := _BRANCH_CONTINUES.match(self.source, end):
                return more.end()
            self.open.pop()
            return self.arguments("if", end) if self.source[end : end + 1] != "(" else end
        if self.in_code():
            return end
        # With no content of its own, a link prints its address.
        if mode == "code" and name in _STYLES and not self.source.startswith("[", end):
            self.builder.stand_in(end - 1, end)
        method = _METHOD.match(self.source, end)
        return self.arguments(name, method.end() if method else end)

    def code(self, match: re.Match[str]) -> int:
        mark, (start, end), in_statement = match[0], match.span(), self.open[-1][0] != "code"
        before = self.source[max(0, start - 40) : start]
        if match["comment"]:
            return self.comment(match)
        if match["raw"] or match["maths"]:
            return self.literal_end(match)
        if match["paragraph"]:
            # A bracket that is not closed yet does not hide the paragraphs after it.
            while self.in_code():
                self.open.pop()
            return match.start()
        if mark in ("(", "{"):
            function = _FUNCTION.search(before)
            self.open.append(("code", function[0] if function and mark == "(" else ""))
        elif mark[0] == '"':
            return self.string(start, end, before)
        elif mark == "[":
            self.open.append(("aside", ""))
            self.builder.open_aside(fragment=True)
            if _TITLE.search(before):
                self.builder.mark_unsafe()
        elif mark == "]" or (in_statement and mark in ("\n", ";")):
            self.open.pop()
            return match.start() + (mark == ";")
        elif mark in (")", "}") and not in_statement:
            return self.close(end)
        return end

    def string(self, start: int, end: int, before: str) -> int:
        """It reads a string that is a title, an abstract, a description or a caption."""
        function, is_title = self.open[-1][1], _TITLE.search(before)
        is_description = function in _DESCRIBED and _DESCRIPTION.search(before)
        is_prose = function != "where" and (is_title or is_description or _ABSTRACT.search(before))
        if not is_prose or not (string := _WHOLE_STRING.match(self.source, start)):
            return end
        self.builder.open_aside(fragment=True, quotes='"\\')
        if is_title:
            self.builder.mark_unsafe()
        self.builder.decode(Span(*string.span(1)), _ESCAPE, lambda x: _ESCAPES.get(x, STAND_IN))
        self.builder.close_aside()
        return string.end()


def passages(source: str) -> list[Passage]:
    return _Reader(source).read()
