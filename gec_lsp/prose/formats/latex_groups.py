"""Where LaTeX's groups and environments end, past the code in which a brace is only a character."""

import re
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Callable, Mapping, Set

from gec_lsp.core.text import Span
from gec_lsp.prose.formats import latex_commands as commands
from gec_lsp.prose.scanning import BLANK_LINE

BRACED = r"\{(?:[^{}]|\{(?:[^{}]|\{[^{}]*+\})*+\})*+\}"
OPTIONS = rf"\[(?:[^][{{}}]|{BRACED}){{0,2000}}+\]"
# In these, a brace or a percent sign is only a character. `\newmintinline` makes `\pyinline`.
VERBATIM = rf"""
    \\(?:[vV]erb\*?(?:{OPTIONS})? | mint(?:inline)?(?:{OPTIONS})?\{{[^{{}}\n]*+\}}
      | (?!mint)[a-z]{{1,20}}inline(?:{OPTIONS})?)
    (?:(?P<bar>[^\w\s{{\[])[^\n]{{0,400}}?(?P=bar) | (?=[^\n}}]{{0,400}}\}}){BRACED})
  | \\url\{{[^{{}}\n]*+\}}
"""
_CODE_DEFINITION = re.compile(
    r"""\\(?:
        (?:lstnewenvironment|(?:Define|Custom)VerbatimEnvironment|excludecomment|newtcblisting
          |(?:New|Declare)TCBListing) \s*+(?:\[[^][]*+\]\s*+)? \{(?P<name>[\w@-]+)\*?\}
      | newminted\s*+\[(?P<minted>[\w@-]+)\]
      | newenvironment\{(?P<wrapper>[\w@-]+)\}(?=[^\\]{0,40}\\(?:verbatim|VerbatimEnvironment)\b)
    )""",
    re.VERBOSE,
)
# `\newminted{python}` makes `pythoncode`, and often does so in another file.
_MINTED = re.compile(r"\\begin ?\{([\w@-]*code)\*?\}")
_END = re.compile(r"\\end ?\{([\w@-]+)\*?\}|\\([A-Za-z@]+|.)")
_SPACE = re.compile(r"[ \t]*+(?:%.*+)?\n?[ \t]*+")
# The slides on which Beamer shows something.
_OVERLAY = re.compile(r"<(?=[^<>]{0,40}[\d+.])[\w+.,:|@() -]{1,40}>")
_GROUPING = re.compile(
    rf"""{VERBATIM} | \\href\{{[^{{}}\n]*+\}} | \\begin\ ?\{{(?P<environment>[\w@-]+)\*?\}}
       | \\. | %.* | [][{{}}] | {BLANK_LINE}""",
    re.VERBOSE,
)


def verbatim_environments(source: str) -> set[str]:
    defined = {match[match.lastindex or 0] for match in _CODE_DEFINITION.finditer(source)}
    return commands.VERBATIM | defined | set(_MINTED.findall(source))


def group_ends(source: str, verbatim: Set[str]) -> dict[int, int]:
    """It returns where each closed pair of braces or brackets ends, by its start."""
    closing, ends, position = closings(source), {}, 0
    opened: list[int] = []
    while match := _GROUPING.search(source, position):
        mark, position = match[0], match.end()
        if (name := match["environment"]) in verbatim:
            position = closing(name, position) or position
        elif mark.startswith("\\href"):
            ends[match.start() + len("\\href")] = position
        elif mark in ("{", "["):
            opened.append(match.start())
        elif mark == "]" and opened and source[opened[-1]] == "[":
            ends[opened.pop()] = position
        elif mark == "}" or mark.isspace():
            while opened and source[opened[-1]] == "[":
                opened.pop()
            if opened and mark == "}":
                ends[opened.pop()] = position
    return ends


def arguments(
    source: str, ends: Mapping[int, int], position: int, *, spaced: bool = False
) -> list[Span]:
    """It returns the groups that follow there, with their braces or brackets."""
    found: list[Span] = []
    while True:
        position = after_space(source, position) if spaced else position
        position = after_overlay(source, position)
        if position not in ends:
            return found
        found.append(Span(position, ends[position]))
        position = ends[position]


def after_space(source: str, position: int) -> int:
    return space.end() if (space := _SPACE.match(source, position)) else position


def after_overlay(source: str, position: int) -> int:
    return overlay.end() if (overlay := _OVERLAY.match(source, position)) else position


def closings(
    source: str, closers: Callable[[str], str | None] = lambda command: None
) -> Callable[[str, int], int | None]:
    """It returns a function for where an environment next ends, which searches only once.

    `closers` gives the environment that a command ends, if it does.
    """
    ends: dict[str, list[int]] = defaultdict(list)
    for match in _END.finditer(source):
        if name := match[1] or closers(match[2]):
            ends[name].append(match.end())

    def closing(name: str, position: int) -> int | None:
        index = bisect_right(ends[name], position)
        return ends[name][index] if index < len(ends[name]) else None

    return closing
