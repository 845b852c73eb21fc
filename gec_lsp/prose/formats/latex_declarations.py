"""What a LaTeX file defines, and which files it includes. Nothing in it is executed."""

import posixpath
import re
from collections.abc import Iterator
from typing import NamedTuple

from gec_lsp.core.text import Span
from gec_lsp.prose.formats import latex_commands as commands
from gec_lsp.prose.formats import latex_groups as groups
from gec_lsp.prose.options import Definition
from gec_lsp.prose.scanning import Lookahead


class Input(NamedTuple):
    command: str
    name: str  # With the folder that `\import` gives.
    is_alone: bool  # Whether it opens its line, and so is no other command's argument.


class Body(NamedTuple):
    """It marks the end of the preamble."""


Declaration = Definition | Input | Body

_NAME = r"[A-Za-z@]++"
_TOKEN = re.compile(
    rf"""
    {groups.VERBATIM} | %.* | \\(?P<side>begin|end)\ ?\{{(?P<environment>[\w@-]+)\*?\}}
  | \\(?P<command>{_NAME})\*? | \\.
    """,
    re.VERBOSE,
)
_DEFINED = re.compile(rf"\s*+(?:\\({_NAME})|\{{\s*+\\({_NAME})\s*+\}})")
_DEFINED_ENVIRONMENT = re.compile(r"\s*+(?:\[[^][]*+\]\s*+)?\{([\w@-]+)\*?\}")
_PARAMETERS = re.compile(r"[^{}%\n]{0,60}+")
_DELIMITED = re.compile(rf"#1\\({_NAME})")
_SPECIFIER = re.compile(rf"([moOs])(?:{groups.BRACED})?")
LET = re.compile(rf"\s*+\\({_NAME})\s*+=?\s*+(\\{_NAME})")
BARE_FILE_NAME = re.compile(r"[ \t]++([^\s{}%\\]++)")


def declarations(source: str) -> Iterator[Declaration]:
    """It yields the declarations in order, but none from a comment, listing, formula or picture."""
    verbatim = groups.verbatim_environments(source)
    for name in sorted(verbatim - commands.VERBATIM):
        yield Definition(f"{{{name}}}", "", r"\begin{verbatim}")
    ends, closing = groups.group_ends(source, verbatim), groups.closings(source)
    ahead, position = Lookahead(source), 0
    while token := _TOKEN.search(source, position):
        name, environment, position = token["command"], token["environment"], token.end()
        if environment == "document":
            if token["side"] == "end":
                return
            yield Body()
        elif token["side"] == "begin" and (
            environment in verbatim or environment in commands.OPAQUE
        ):
            position = closing(environment, position) or position
        elif name == "iffalse" and (end := ahead.find(r"\\(?:fi|else)\b", position)):
            position = end.end()
        elif name == "let" and (let := LET.match(source, position)):
            yield Definition(let[1], "", let[2])
            position = let.end()
        elif name in commands.INPUTS:
            yield from _inputs(source, ends, token)
        elif name in commands.DEFINITIONS:
            found, position = _definitions(source, ends, name, position)
            yield from found


def _inside(source: str, group: Span) -> str:
    return source[group.start + 1 : group.end - 1]


def _inputs(source: str, ends: dict[int, int], token: re.Match[str]) -> Iterator[Input]:
    command, found = token["command"], groups.arguments(source, ends, token.end(), spaced=True)
    names = [_inside(source, x) for x in found if source[x.start] == "{"]
    if not names and command == "input" and (bare := BARE_FILE_NAME.match(source, token.end())):
        names = [bare[1]]
    if command in commands.IMPORTS:
        names = [posixpath.join(names[0], names[1])] if names[1:] else []
    line = source[max(0, token.start() - 80) : token.start()].rpartition("\n")[2]
    for name in names[:1]:
        for one in name.split(",") if command in commands.PACKAGES else [name]:
            yield Input(command, re.sub("%.*", "", one).strip(' \t\n"'), not line.strip())


def _definitions(
    source: str, ends: dict[int, int], command: str, position: int
) -> tuple[list[Definition], int]:
    """It returns what one command defines, and where that ends."""
    is_environment = command in commands.THEOREM_DEFINITIONS or "environment" in command.lower()
    if not (
        defined := (_DEFINED_ENVIRONMENT if is_environment else _DEFINED).match(source, position)
    ):
        return [], position
    name, position = defined[defined.lastindex or 0], defined.end()
    name, parameters = f"{{{name}}}" if is_environment else name, ""
    if command in commands.THEOREM_DEFINITIONS:
        return [Definition(name, "", r"\begin{theorem}")], position
    if command.endswith("def") and (text := _PARAMETERS.match(source, position)):
        parameters, position = text[0].replace(" ", ""), text.end()
    found = groups.arguments(source, ends, position, spaced=True)
    optional = [_inside(source, x).strip() for x in found if source[x.start] == "["]
    braced = [x for x in found if source[x.start] == "{"]
    specifies = "Document" in command
    if len(braced) <= specifies or command in commands.CODE_DEFINITIONS:
        return [], found[-1].end if found else position
    body, end = _inside(source, braced[specifies]), found[-1].end
    if command in commands.MATHS_DEFINITIONS:
        return [Definition(name, "", "$f(x)$")], end
    if (closer := _DELIMITED.fullmatch(parameters)) and "#1" in body:
        # As in `\def\be#1\ee{\begin{align}#1\end{align}}`.
        before, _, after = body.partition("#1")
        return [Definition(name, "", before), Definition(closer[1], "", after)], end
    if specifies:
        arguments = _specified(_inside(source, braced[0]))
    elif optional:
        count = int(optional[0]) if re.fullmatch("[0-9]", optional[0]) else 0
        arguments = ("o" * (len(optional) > 1) + "m" * count)[:count]
    else:
        arguments = "m" * (len(parameters) // 2) if re.fullmatch(r"(#\d)*", parameters) else None
    # Where the arguments cannot be told, it is as unknown as any other command.
    return [Definition(name, arguments or "", body if arguments is not None else r"\@unknown")], end


def _specified(specification: str) -> str | None:
    """It returns the kinds of `\\NewDocumentCommand`'s arguments, or None if any is unusual."""
    if _SPECIFIER.sub("", specification).strip(" \t\n+!"):
        return None
    return "".join(_SPECIFIER.findall(specification)).lower()
