"""LaTeX. A command that is neither known nor learnt is a stand-in, since it may print anything."""

import re
from collections.abc import Callable
from dataclasses import replace

from gec_lsp.core.stand_ins import StandIn
from gec_lsp.core.text import HAN, Span
from gec_lsp.prose import references
from gec_lsp.prose.builder import PassageBuilder
from gec_lsp.prose.formats import latex_accents, latex_citations
from gec_lsp.prose.formats import latex_commands as commands
from gec_lsp.prose.formats import latex_groups as groups
from gec_lsp.prose.formats.latex_declarations import BARE_FILE_NAME, LET, declarations
from gec_lsp.prose.formats.latex_groups import BRACED, OPTIONS, VERBATIM, group_ends
from gec_lsp.prose.formats.latex_macros import Macro, Macros, equivalent_of, learn_macros
from gec_lsp.prose.meanings import REFERENCE, UNKNOWN, meaning
from gec_lsp.prose.options import NO_OPTIONS, Definition, Options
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
_TEXT = re.compile(r"\\(?:text[a-z]*+|[hm]box) ?\{")
_PARAGRAPH = rf"{BLANK_LINE}[ \t]*+(?:[A-Za-z]{{2,}}+[ ,.]|[AI] [a-z]{{2}}|{HAN}|\\[a-z]*section)"
_BODY = re.compile(r"^[^%\n]{0,200}?(\\begin\{document\})", re.MULTILINE)
_IN_PREAMBLE = {"subtitle", "title", *commands.DEFINITIONS}
_TYPEWRITER = re.compile(r"\{\s*\\(?:tt|ttfamily)\b")
_DEFINED_NAME = re.compile(r"\s*+(?:\\[A-Za-z@]+[^{}\[\n]{0,40})?")
_BEGUN = re.compile(r"\\begin ?\{([\w@-]+)\*?\}")
_ONE_LETTER = re.compile(r"\{[A-Za-z]\}")  # In a macro, it is more often a symbol than a word.
_DOLLARS = {"displaymath", "math"}
_LONGEST_ARGUMENT = 200  # Characters of an argument that may go into a stand-in's meaning.
_TOKEN = re.compile(r"\\[A-Za-z@]+|[^\s\\{}%$]")
_PARAMETER = re.compile(r"#([1-9])")
# A label that only counts, such as `(a)` or `ii.`, or that sets options.
_NO_TITLE = re.compile(r"\[[^]\w]*+(?:[ivxIVX]++|\w\d*+)?[^]\w]*+\]|\[[\w ]*+=")
_CLOSER = re.compile(r"\\(?:end ?\{[^{}]*+\}|[A-Za-z@]++)\Z")
_LINE_END = re.compile(r"[ \t]*+(?:[%\n]|\Z)")
_NO_LOWERCASE = re.compile(r"\s*+(?![a-z])")
_WORDS = re.compile(rf"\{{\s*+(?:(?:[A-Za-z'’-]++[,.]?\s++){{3}}[A-Za-z]|{HAN}{{6}})")


def _end_of(environment: str) -> str:
    return rf"\\end ?\{{{environment}\*?\}}"


class _Reader:
    """Each method reads one construct, and returns where reading goes on."""

    def __init__(self, source: str, options: Options, macros: Macros) -> None:
        self.source, self.builder, self.ahead = source, PassageBuilder(source), Lookahead(source)
        self.own_commands = dict(options.latex_commands)
        self.own_environments = dict(options.latex_environments)
        self.macros, self.is_preamble = macros, options.latex_preamble
        self.verbatim = groups.verbatim_environments(source) | {
            x for x in _BEGUN.findall(source) if equivalent_of(x, macros) in commands.VERBATIM
        }
        self.ends = group_ends(source, self.verbatim)
        self.closing, self.in_option = groups.closings(source, self.closed_by), False
        self.on_closing: dict[int, Callable[[], None]] = {}
        self.resumes: dict[int, int] = {}  # From the end of an argument, to that of its macro.
        self.wrapped: list[Span] = []  # As in `Passage`.
        self.lists = 0  # How many lists and tables are open.

    def read(self) -> list[Passage]:
        body = _BODY.search(self.source)
        preamble = body.start(1) if body else (len(self.source) + 1) * self.is_preamble
        position = 0
        while match := _MARKUP.search(self.source, position):
            # Of the preamble, only the title and its notes are printed.
            if position >= preamble or self.on_closing:
                self.builder.copy(position, match.start())
            elif not match["comment"] and match["command"] not in _IN_PREAMBLE:
                position = match.end()
                continue
            position = self.markup(match)
        if position >= preamble:
            self.builder.copy(position, len(self.source))
        return [replace(x, wrapped=self.wrapped) for x in self.builder.finish()]

    def markup(self, match: re.Match[str]) -> int:
        start, end = match.span()
        if match["command"] is not None:
            return self.command(match["command"], start, end)
        if match["side"]:
            return self.environment(match["side"], match["environment"], start, end)
        if match["maths"]:
            return self.maths(match[0], start, end)
        if match["comment"]:
            self.builder.switch(start, end)
        elif match["ligature"]:
            self.builder.add(_LIGATURES[match[0]], start, end)
        elif match["verbatim"]:
            self.builder.stand_in(start, end)
        elif match["blank"] or match[0] == "&":
            self.end_passage()
        elif start in self.ends and _TYPEWRITER.match(self.source, start):
            end = self.ends[start]
            self.builder.stand_in(start, end)
        elif end in self.on_closing:
            self.on_closing.pop(end)()
        return self.resumes.pop(end, end)

    def end_passage(self) -> None:
        self.builder.end(fragment=self.lists > 0)

    def arguments(self, position: int, *, spaced: bool = False) -> list[Span]:
        return groups.arguments(self.source, self.ends, position, spaced=spaced)

    def after_arguments(self, position: int, *, spaced: bool = False) -> int:
        found = self.arguments(position, spaced=spaced)
        return found[-1].end if found else position

    def aside(self, argument: Span, *, fragment: bool) -> int:
        self.builder.open_aside(fragment=fragment)
        self.on_closing[argument.end] = self.builder.close_aside
        return argument.start + 1

    def option(self, text: Span, *, is_title: bool = False) -> None:
        """It reads a caption or a title among options, which are otherwise skipped."""
        if self.in_option:
            return
        self.in_option, position = True, text.start
        for start, end in group_ends(text.of(self.source), self.verbatim).items():
            self.ends[text.start + start] = text.start + end
        self.builder.open_aside(fragment=True)
        if is_title:
            self.builder.mark_unsafe()
        while match := _MARKUP.search(self.source, position, text.end):
            self.builder.copy(position, match.start())
            position = self.markup(match)
        self.builder.copy(position, text.end)
        self.builder.close_aside()
        self.in_option = False

    def title(self, group: Span) -> None:
        if not _NO_TITLE.match(self.source, *group):
            self.option(Span(group.start + 1, group.end - 1), is_title=True)

    def captions(self, start: int, end: int) -> None:
        """It reads the captions in the options that open a stretch which is skipped."""
        if options := _LISTING_OPTIONS.match(self.source, start, end):
            for caption in _CAPTION.finditer(self.source, *options.span()):
                short = _SHORT_FORM.match(self.source, caption.start(1))
                self.option(Span(short.end() if short else caption.start(1), caption.end(1)))

    def reference(self, name: str, label: Span, start: int) -> int:
        noun, key = commands.REFERENCES[name], label.of(self.source)[1:-1]
        printed = references.phrase(key, noun) if noun else references.NUMBER
        self.builder.stand_in(start, label.end, "" if "," in key else printed, REFERENCE)
        return label.end

    def command(self, name: str, start: int, end: int) -> int:
        if name in self.own_commands:
            return self.own_command(name, start, end)
        if macro := self.macros.get(name):
            return self.macro(macro, start, end)
        if accent := latex_accents.ACCENT.match(self.source, start):
            return latex_accents.read(self.builder, accent)
        if citation := commands.CITATION.fullmatch(name):
            return latex_citations.read(self.builder, self.ends, citation, start, end)
        if name in commands.SYMBOLS:
            self.builder.add(commands.SYMBOLS[name], start, end)
            return end
        if name in commands.DECLARATIONS:
            return end
        if name in commands.DEFINITIONS and (defined := _DEFINED_NAME.match(self.source, end)):
            return self.after_arguments(defined.end(), spaced=True)
        if name == "let" and (let := LET.match(self.source, end)):
            return let.end()
        if name == "input" and (file := BARE_FILE_NAME.match(self.source, end)):
            self.end_passage()
            return file.end()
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
                self.builder.omit(braced[0].end)
            if braced:
                end = self.aside(braced[0], fragment=name in commands.HEADINGS)
                if name in commands.HEADINGS and "caption" not in name:
                    self.builder.mark_unsafe()
            return end
        end = arguments[-1].end if arguments else end
        if name in commands.BREAKS:
            self.end_passage()
        elif name in commands.SILENT:
            self.builder.omit(end)
        elif braced and name in commands.LITERALS:
            self.stand_in(start, end, end, meaning(f"\\{name}{braced[-1].of(self.source)}"))
        elif braced and name != "ensuremath" and _WORDS.match(self.source, braced[-1][0]):
            self.stand_in(start, braced[-1].start, end)
            return self.aside(braced[-1], fragment=True)
        else:
            self.stand_in(start, end, end)
        return end

    def closed_by(self, command: str) -> str | None:
        """It returns the environment that a command closes. A macro for `$$` also opens it."""
        macro = self.macros.get(command)
        if macro and (macro.kind == "end" or (macro.kind == "begin" and macro.text in _DOLLARS)):
            return macro.text
        return {"]": "displaymath", ")": "math"}.get(command)

    def macro_arguments(self, kinds: str, position: int) -> tuple[list[Span], int]:
        """It returns a span for each argument, empty if left out, and where the last ends."""
        found = []
        for kind in kinds:
            at = groups.after_space(self.source, groups.after_overlay(self.source, position))
            opens = self.source.startswith("{" if kind == "m" else "[", at) and kind != "s"
            token = _TOKEN.match(self.source, at) if kind == "m" else None
            end = self.ends.get(at, at) if opens else token.end() if token else at
            found.append(Span(at, end))
            position = end if end > at else position
        return found, position + 2 * (not kinds and self.source.startswith("{}", position))

    def macro(self, macro: Macro, start: int, end: int) -> int:
        """It reads a macro that the project defines, and returns where reading continues."""
        if macro.kind == "alias":
            return self.command(macro.text, start, end)
        arguments, end = self.macro_arguments(macro.arguments, end)
        if macro.kind in ("begin", "end"):
            return self.environment(macro.kind, macro.text, start, end)
        texts = {str(i): x.of(self.source).strip("{}[]") for i, x in enumerate(arguments, 1)}
        description = macro.meaning._replace(
            text=_PARAMETER.sub(
                lambda x: texts.get(x[1], "")[:_LONGEST_ARGUMENT], macro.meaning.text
            )
        )
        prose = next((x for x in arguments[macro.prose - 1 :] if macro.prose), None)
        prose = prose if prose and self.source.startswith("{", *prose) else None
        if macro.kind == "display":
            return self.display(start, end, description)
        if macro.kind == "citation":
            latex_citations.bracket(self.builder, start, end)
        elif macro.kind == "block":
            self.end_passage()
        elif macro.kind == "marks" and macro.text:
            self.builder.add(macro.text, start, end)
        elif macro.kind in ("marks", "note"):
            self.builder.omit(end)
        elif macro.kind == "text" and prose and not _ONE_LETTER.match(self.source, *prose):
            self.resumes[prose.end] = end
            self.wrapped.append(prose)
            return prose.start + 1
        else:
            prose = prose if prose and _WORDS.match(self.source, *prose) else None
            self.builder.stand_in(start, prose.start if prose else end, macro.text, description)
        if not prose:
            return end
        self.resumes[prose.end] = end
        return self.aside(prose, fragment=True)

    def own_command(self, name: str, start: int, end: int) -> int:
        """It reads a command that the settings describe, and returns where to continue."""
        reading, arguments = self.own_commands[name], self.arguments(end)
        if reading == "text" and (braced := [x for x in arguments if self.source[x.start] == "{"]):
            return braced[-1].start + 1
        end = arguments[-1].end if arguments else end
        if reading == "name":
            self.builder.stand_in(start, end, meaning=UNKNOWN)
        elif reading == "skip":
            self.builder.omit(end)
        return end

    def own_environment(self, name: str, start: int, end: int) -> int:
        """It skips an environment of the settings, which may nest, and returns its end."""
        depth, marks = 1, rf"\\begin ?\{{{name}\*?\}}|(?P<end>{_end_of(name)})"
        while depth and (mark := self.ahead.find(marks, end)):
            depth, end = depth + (-1 if mark["end"] else 1), mark.end()
        if depth:
            blank = self.ahead.find(BLANK_LINE, end)
            end = blank.start() if blank else len(self.source)
        if self.own_environments[name] == "name":
            self.builder.stand_in(start, end, meaning=UNKNOWN)
        else:
            self.end_passage()
        return end

    def stand_in(self, start: int, stop: int, end: int, description: StandIn | None = None) -> None:
        """It adds a stand-in, unless the command is a line of layout before a paragraph."""
        line_end = _LINE_END.match(self.source, end)
        if not (self.builder.is_empty and line_end and _NO_LOWERCASE.match(self.source, end)):
            is_bare = self.source[start + 1 : stop].isalpha()
            self.builder.stand_in(
                start, stop, meaning=description or (UNKNOWN if is_bare else None)
            )

    def line_break(self, name: str, start: int, end: int) -> int:
        end = groups.after_overlay(self.source, end)
        first = self.arguments(end, spaced=name == "item")[:1]
        options = [x for x in first if self.source[x.start] == "["]
        end = options[0].end if options else end
        if name == "item" or self.lists or _NO_LOWERCASE.match(self.source, end):
            self.builder.end(fragment=name == "item" or self.lists > 0)
        else:
            self.builder.add("\n", start, end)
        if name == "item" and options:
            self.title(options[0])
        return end

    def maths(self, opener: str, start: int, end: int) -> int:
        while closing := self.maths_closer(opener, end):
            # A formula may hold text that holds a formula, as in `$a \text{ if $b$}$`.
            inner = (
                self.ends.get(x.end() - 1, 0)
                for x in _TEXT.finditer(self.source, end, closing.start())
            )
            end = max([closing.end(), *inner])
            if end == closing.end():
                break
        if opener in ("$$", "\\["):
            return self.display(start, end)
        self.builder.stand_in(start, end)
        return end

    def maths_closer(self, opener: str, position: int) -> re.Match[str] | None:
        """It returns a formula's closer, unless a blank line comes first (in a display, prose)."""
        if closing := self.ahead.in_paragraph(_MATHS_CLOSERS[opener], position):
            return closing
        closing = self.ahead.find(_MATHS_CLOSERS[opener], position)
        if not closing or opener not in ("$$", "\\["):
            return None
        prose = self.ahead.find(_PARAGRAPH, position)
        return None if prose and prose.start() < closing.start() else closing

    def display(self, start: int, end: int, description: StandIn | None = None) -> int:
        """It ends the passage at a display, which may hold its sentence's comma or stop."""
        self.builder.stand_in(start, end, meaning=description)
        self.builder.end(fragment=not _NO_LOWERCASE.match(self.source, end))
        return end

    def environment(self, side: str, name: str, start: int, end: int) -> int:
        if name in self.own_environments and side == "begin":
            return self.own_environment(name, start, end)
        like = equivalent_of(name, self.macros)
        if like in commands.FRAGMENTS:
            self.lists = self.lists + 1 if side == "begin" else max(self.lists - 1, 0)
        if side == "end":
            self.end_passage()
            return len(self.source) if name == "document" else end
        options = end
        if like in commands.OPAQUE or name in self.verbatim:
            blank = self.ahead.find(BLANK_LINE, end)
            end = self.closing(name, end) or (blank.end() if blank else len(self.source))
            if like in commands.MATHS:
                return self.formula(like, start, Span(options, end))
        self.end_passage()
        if like in commands.TITLED or like in commands.THEOREMS:
            return self.titles("{" if like in commands.TITLED else "[", end)
        end = self.after_arguments(end, spaced=like in commands.FRAGMENTS)
        if name in self.verbatim or like in commands.FRAGMENTS:
            self.captions(options, end)
        return end

    def titles(self, opener: str, position: int) -> int:
        """It reads the first group with this opener and any that touch it, as subtitles do."""
        position = groups.after_overlay(self.source, position)
        spaced = self.arguments(position, spaced=True)[: 1 if opener == "[" else 3]
        position = next((x.start for x in spaced if self.source[x.start] == opener), position)
        for group in self.arguments(position):
            if self.source[group.start] == opener:
                self.title(group)
        return self.after_arguments(position)

    def formula(self, environment: str, start: int, rest: Span) -> int:
        """It reads a formula, whose `rest` follows the opener and includes the closer."""
        description = StandIn("formula", _CLOSER.sub("", rest.of(self.source)))
        if environment != "math":
            return self.display(start, rest.end, description)
        self.builder.stand_in(start, rest.end, meaning=description)
        return rest.end


def passages(source: str, options: Options = NO_OPTIONS) -> list[Passage]:
    own = (x for x in declarations(source) if isinstance(x, Definition))
    in_a_body = replace(options, latex_preamble=False)
    macros = learn_macros(
        [*options.latex_definitions, *own],
        source,
        lambda body, known: _Reader(body, in_a_body, known).read(),
    )
    return _Reader(source, options, macros).read()
