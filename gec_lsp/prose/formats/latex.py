"""LaTeX. An unknown command is a stand-in, since it may print anything."""

import re
from collections.abc import Callable

from gec_lsp.core.text import HAN, Span
from gec_lsp.prose import references
from gec_lsp.prose.draft import Draft
from gec_lsp.prose.formats import latex_commands as commands
from gec_lsp.prose.formats.latex_groups import (
    BRACED,
    OPTIONS,
    VERBATIM,
    closings,
    group_ends,
    verbatim_environments,
)
from gec_lsp.prose.meanings import REFERENCE, UNKNOWN
from gec_lsp.prose.options import NO_OPTIONS, Options
from gec_lsp.prose.passage import Passage
from gec_lsp.prose.scanning import BLANK_LINE, Lookahead

_LISTING_OPTIONS = re.compile(rf"[ \t]*+{OPTIONS}")
_CAPTION = re.compile(rf"(?<=[\[,])\s*+(?:alt|caption|title)\s*+=\s*+((?:[^][{{}},]|{BRACED})++)")
_SHORT_FORM = re.compile(r"\{\[[^][]*+\]")
_MARKUP = re.compile(
    rf"""
    (?P<verbatim>{VERBATIM})
  | (?P<maths>\$\$?|\\[(\[])
  | \\(?P<side>begin|end)\ ?\{{(?P<environment>[\w@-]+)\*?\}}
  | (?P<accent>\\['`^"~=.](?:\{{\\?[A-Za-z]?\}}|\\?[A-Za-z]))
  | \\(?P<command>[A-Za-z@]+|[\s\S]|\Z)\*?
  | (?P<comment>%.*(?:\n[ \t]*+(?!\n))?)
  | (?P<blank>{BLANK_LINE})
  | (?P<ligature>``?|''|(?<!\s)--(?!-)|---|--(?=\s)|~)
  | [{{}}&]
    """,
    re.VERBOSE,
)
_LIGATURES = {"``": "“", "`": "‘", "''": "”", "--": "–", "---": "—", "~": " "}
_MATHS_CLOSERS = {"$": r"(?<!\\)\$", "$$": r"\$\$", "\\(": r"\\\)", "\\[": r"\\\]"}
_BODY = re.compile(r"^[^%\n]{0,200}?(\\begin\{document\})", re.MULTILINE)
_TYPEWRITER = re.compile(r"\{\s*\\(?:tt|ttfamily)\b")
_DEFINED_NAME = re.compile(r"\s*+(?:\\[A-Za-z@]+[^{}\[\n]{0,40})?")
_SPACE = re.compile(r"[ \t]*+\n?[ \t]*+")
_LINE_END = re.compile(r"[ \t]*+(?:[%\n]|\Z)")
_NO_SMALL_LETTER = re.compile(r"\s*+(?![a-z])")
_WORDS = re.compile(rf"\{{\s*+(?:(?:[A-Za-z'’-]++[,.]?\s++){{3}}[A-Za-z]|{HAN}{{6}})")
# After these a citation is a noun, as in "shown by [3]". Elsewhere the sentence reads without it.
_BEFORE_A_NOUN = re.compile(
    r"(?:^|[.:;(]|\b(?:and|also|as|by|following|from|in|like|of|on|or|see|than|to|unlike|with)"
    r"|[献见見])\s*$",
    re.IGNORECASE,
)


def _end_of(environment: str) -> str:
    return rf"\\end ?\{{{environment}\*?\}}"


class _Reader:
    """Each method reads one construct, and returns where reading goes on."""

    def __init__(self, source: str, options: Options) -> None:
        self.source, self.draft, self.ahead = source, Draft(source), Lookahead(source)
        self.own_commands = dict(options.latex_commands)
        self.own_environments = dict(options.latex_environments)
        self.verbatim = verbatim_environments(source)
        self.ends = group_ends(source, self.verbatim)
        self.closing, self.in_option = closings(source), False
        self.on_closing: dict[int, Callable[[], None]] = {}
        self.lists = 0  # How many lists and tables are open.

    def read(self) -> list[Passage]:
        body = _BODY.search(self.source)
        preamble, position = body.start(1) if body else 0, 0
        while match := _MARKUP.search(self.source, position):
            # Of the preamble, only the title and its notes are printed.
            if position >= preamble or self.on_closing:
                self.draft.copy(position, match.start())
            elif not match["comment"] and match["command"] not in {"title", *commands.DEFINITIONS}:
                position = match.end()
                continue
            position = self.markup(match)
        self.draft.copy(position, len(self.source))
        return self.draft.finish()

    def markup(self, match: re.Match[str]) -> int:
        start, end = match.span()
        if match["command"] is not None:
            return self.command(match["command"], start, end)
        if match["side"]:
            return self.environment(match["side"], match["environment"], start, end)
        if match["maths"]:
            return self.maths(match[0], start, end)
        if match["comment"]:
            self.draft.switch(start, end)
        elif match["ligature"]:
            self.draft.add(_LIGATURES[match[0]], start, end)
        elif match["verbatim"] or match["accent"]:
            self.draft.stand_in(start, end, meaning=UNKNOWN if match["accent"] else None)
        elif match["blank"] or match[0] == "&":
            self.end_passage()
        elif start in self.ends and _TYPEWRITER.match(self.source, start):
            end = self.ends[start]
            self.draft.stand_in(start, end)
        elif end in self.on_closing:
            self.on_closing.pop(end)()
        return end

    def end_passage(self) -> None:
        self.draft.end(fragment=self.lists > 0)

    def arguments(self, position: int, *, spaced: bool = False) -> list[Span]:
        found: list[Span] = []
        while True:
            if spaced and (space := _SPACE.match(self.source, position)):
                position = space.end()
            if position not in self.ends:
                return found
            found.append(Span(position, self.ends[position]))
            position = self.ends[position]

    def after_arguments(self, position: int, *, spaced: bool = False) -> int:
        found = self.arguments(position, spaced=spaced)
        return found[-1].end if found else position

    def aside(self, argument: Span, *, fragment: bool) -> int:
        self.draft.open_aside(fragment=fragment)
        self.on_closing[argument.end] = self.draft.close_aside
        return argument.start + 1

    def option(self, text: Span) -> None:
        """Read a caption that lies among options, which are otherwise passed over."""
        if self.in_option:
            return
        self.in_option, position = True, text.start
        for start, end in group_ends(text.of(self.source), self.verbatim).items():
            self.ends[text.start + start] = text.start + end
        self.draft.open_aside(fragment=True)
        while match := _MARKUP.search(self.source, position, text.end):
            self.draft.copy(position, match.start())
            position = self.markup(match)
        self.draft.copy(position, text.end)
        self.draft.close_aside()
        self.in_option = False

    def captions(self, start: int, end: int) -> None:
        """Read any that are values of the options which open a stretch that is passed over."""
        if options := _LISTING_OPTIONS.match(self.source, start, end):
            for caption in _CAPTION.finditer(self.source, *options.span()):
                short = _SHORT_FORM.match(self.source, caption.start(1))
                self.option(Span(short.end() if short else caption.start(1), caption.end(1)))

    def reference(self, name: str, label: Span, start: int) -> int:
        noun, key = commands.REFERENCES[name], label.of(self.source)[1:-1]
        printed = references.phrase(key, noun) if noun else references.NUMBER
        self.draft.stand_in(start, label.end, "" if "," in key else printed, REFERENCE)
        return label.end

    def command(self, name: str, start: int, end: int) -> int:
        if name in self.own_commands:
            return self.own_command(name, start, end)
        if name in commands.SYMBOLS:
            self.draft.add(commands.SYMBOLS[name], start, end)
            return end
        if name in commands.DECLARATIONS:
            return end
        if name in commands.DEFINITIONS and (defined := _DEFINED_NAME.match(self.source, end)):
            return self.after_arguments(defined.end(), spaced=True)
        if name == "iffalse" and (closing := self.ahead.find(r"\\(?:fi|else)\b", end)):
            return closing.end()
        if name in ("\\", "newline", "item"):
            return self.line_break(name, start, end)
        has_text = name in commands.STYLES or name in commands.HEADINGS or name in commands.NOTES
        arguments = self.arguments(end, spaced=has_text)
        braced = [x for x in arguments if self.source[x.start] == "{"]
        if name in commands.REFERENCES and braced:
            return self.reference(name, braced[0], start)
        if name in commands.WITH_CAPTIONS:
            self.captions(end, self.after_arguments(end))
        elif name in commands.SHORT_CAPTIONS and braced:
            caption = braced[-1] if name == "captionof" else braced[0]
            for short in (x for x in arguments if x < caption and self.source[x.start] == "["):
                self.option(Span(short.start + 1, short.end - 1))
            self.end_passage()
            return self.aside(caption, fragment=True)
        if name in commands.STYLES:
            text = braced[commands.STYLES[name] :]
            return text[0].start + 1 if text else end
        if has_text:
            if name in commands.HEADINGS:
                self.end_passage()
            elif braced:
                self.draft.omit(braced[0].end)
            if braced:
                end = self.aside(braced[0], fragment=name in commands.HEADINGS)
                if name in commands.HEADINGS and "caption" not in name:
                    self.draft.mark_unsafe()
            return end
        end = arguments[-1].end if arguments else end
        if name in commands.BREAKS:
            self.end_passage()
        elif name in commands.SILENT or (
            name == "cite" and not _BEFORE_A_NOUN.search(self.draft.tail(16))
        ):
            self.draft.omit(end)
        elif braced and name not in commands.LITERALS and _WORDS.match(self.source, braced[-1][0]):
            self.stand_in(start, braced[-1].start, end)
            return self.aside(braced[-1], fragment=True)
        else:
            self.stand_in(start, end, end)
        return end

    def own_command(self, name: str, start: int, end: int) -> int:
        """One that the project's settings describe."""
        reading, arguments = self.own_commands[name], self.arguments(end)
        if reading == "text" and (braced := [x for x in arguments if self.source[x.start] == "{"]):
            return braced[-1].start + 1
        end = arguments[-1].end if arguments else end
        if reading == "name":
            self.draft.stand_in(start, end, meaning=UNKNOWN)
        elif reading == "skip":
            self.draft.omit(end)
        return end

    def own_environment(self, name: str, start: int, end: int) -> int:
        """One that the project's settings describe. Unlike verbatim text, it may nest."""
        depth, marks = 1, rf"\\begin ?\{{{name}\*?\}}|(?P<end>{_end_of(name)})"
        while depth and (mark := self.ahead.find(marks, end)):
            depth, end = depth + (-1 if mark["end"] else 1), mark.end()
        if depth:
            blank = self.ahead.find(BLANK_LINE, end)
            end = blank.start() if blank else len(self.source)
        if self.own_environments[name] == "name":
            self.draft.stand_in(start, end, meaning=UNKNOWN)
        else:
            self.end_passage()
        return end

    def stand_in(self, start: int, stop: int, end: int) -> None:
        """Unless the command is a line of its own before a paragraph, where it sets the layout."""
        line_end = _LINE_END.match(self.source, end)
        if not (self.draft.is_empty and line_end and _NO_SMALL_LETTER.match(self.source, end)):
            is_bare = self.source[start + 1 : stop].isalpha()
            self.draft.stand_in(start, stop, meaning=UNKNOWN if is_bare else None)

    def line_break(self, name: str, start: int, end: int) -> int:
        options = self.arguments(end, spaced=name == "item")[:1]
        if options and self.source[options[0].start] == "[":
            end = options[0].end
        if name == "item" or self.lists or _NO_SMALL_LETTER.match(self.source, end):
            self.draft.end(fragment=name == "item" or self.lists > 0)
        else:
            self.draft.add("\n", start, end)
        return end

    def maths(self, opener: str, start: int, end: int) -> int:
        closing = self.ahead.in_paragraph(_MATHS_CLOSERS[opener], end)
        end = closing.end() if closing else end
        if opener in ("$$", "\\["):
            return self.display(start, end)
        self.draft.stand_in(start, end)
        return end

    def display(self, start: int, end: int) -> int:
        """A displayed formula may hold its sentence's comma or stop, so each side is read alone."""
        self.draft.stand_in(start, end)
        self.draft.end(fragment=not _NO_SMALL_LETTER.match(self.source, end))
        return end

    def environment(self, side: str, name: str, start: int, end: int) -> int:
        if name in self.own_environments and side == "begin":
            return self.own_environment(name, start, end)
        if name in commands.FRAGMENTS:
            self.lists = self.lists + 1 if side == "begin" else max(self.lists - 1, 0)
        if side == "end":
            self.end_passage()
            return len(self.source) if name == "document" else end
        options = end
        if name in commands.MATHS or name in commands.NOT_PROSE or name in self.verbatim:
            blank = self.ahead.find(BLANK_LINE, end)
            end = self.closing(name, end) or (blank.end() if blank else len(self.source))
            if name in commands.MATHS:
                return self.display(start, end)
        self.end_passage()
        end = self.after_arguments(end, spaced=name in commands.FRAGMENTS)
        if name in self.verbatim or name in commands.FRAGMENTS:
            self.captions(options, end)
        return end


def passages(source: str, options: Options = NO_OPTIONS) -> list[Passage]:
    return _Reader(source, options).read()
