"""What a project's own commands and environments do to the prose around them.

Nothing is expanded. Each body is read once, as any LaTeX is, after the macros that it uses.
"""

import re
from collections.abc import Callable, Iterable, Mapping
from typing import Literal, NamedTuple

from gec_lsp.core.stand_ins import StandIn
from gec_lsp.core.text import STAND_IN
from gec_lsp.prose import references
from gec_lsp.prose.formats import latex_commands as commands
from gec_lsp.prose.formats.latex_groups import BRACED
from gec_lsp.prose.masks import masked
from gec_lsp.prose.meanings import UNKNOWN, with_meanings
from gec_lsp.prose.options import Definition
from gec_lsp.prose.passage import Passage

# A macro is unknown if it rests on a longer chain of others, or has a longer body.
DEEPEST, LONGEST_BODY = 8, 2000
_LONGEST_WORDS = 60

Kind = Literal[
    "alias",  # Another name for the command `text`.
    "begin",  # It opens the environment `text`,
    "end",  # or closes it.
    "marks",  # It prints `text`, which has no word and may be empty.
    "stand-in",  # One word, which an engine sees as `text` if there is any.
    "citation",
    "display",  # A displayed formula.
    "text",  # Its argument is part of the sentence,
    "note",  # or is read apart, while the sentence goes on,
    "block",  # or is read apart, if it has one, and the paragraph ends.
]


class Macro(NamedTuple):
    kind: Kind
    text: str = ""
    meaning: StandIn = UNKNOWN  # Its text may refer to arguments, as in `#1`.
    prose: int = 0  # The number of the argument that is prose.
    arguments: str = ""  # As in `Definition`.


# By name, as in `Definition`.
Macros = Mapping[str, Macro]
Read = Callable[[str, Macros], list[Passage]]

_USE = re.compile(r"\\(?:begin|end) ?(\{[\w@-]+)\*?\}|\\([A-Za-z@]+)")
_SIDE = re.compile(
    r"""\\(?P<side>begin|end)\ ?\{(?P<environment>[\w@-]+)\*?\} | \\(?P<command>[A-Za-z@]+)
    | \\. | \$\$? | %.*""",
    re.VERBOSE,
)
_DELIMITERS = {
    "\\[": ("begin", "displaymath"),
    "\\]": ("end", "displaymath"),
    "\\(": ("begin", "math"),
    "\\)": ("end", "math"),
    "$$": ("either", "displaymath"),
    "$": ("either", "math"),
}
# `\equation` and `\endequation` are what `\begin` and `\end` call.
_ALSO_COMMANDS = {"align", "displaymath", "eqnarray", "equation", "gather", "multline"}
_ONE_COMMAND = re.compile(r"\s*+\\([A-Za-z@]+)\s*+")
_MATHS = re.compile(r"\\(?:math[a-z]++|ensuremath|ifmmode|operatorname|frac|bm|boldsymbol)|[$^]")
_CITED = re.compile(rf"in\s+{STAND_IN}")
_PARAMETER = re.compile(r"#([1-9])")
_INDEX = re.compile(rf"\\index{BRACED}")
_WRAPPED = re.compile(r"""[“‘"]?#[1-9][”’"]?""")
_RUN_IN = re.compile(r"\\(?:noindent|vspace|(?:small|med|big)skip)")
_ANNOTATION = re.compile(r"[(\[].*[)\]]|.*: ?#[1-9]")
# These set the names of programs and systems, far more often than words of a sentence.
_NAMING = re.compile(r"\\(?:texts[cf]|sffamily|scshape|s[cf])\b")
# They stand for the sentence before the macro and after it.
_BEFORE, _AFTER = "\ue000", "\ue001"


def learn_macros(definitions: Iterable[Definition], source: str, read: Read) -> Macros:
    """It returns the macros that the source needs. A later definition replaces an earlier one."""
    known = {
        x.name: x
        for x in definitions
        if not commands.is_known(x.name) and len(x.body) <= LONGEST_BODY
    }
    needs: dict[str, set[str]] = {}
    wanted = list(_uses(source, known))
    while wanted:
        if (name := wanted.pop()) not in needs:
            needs[name] = _uses(known[name].body, known)
            wanted += needs[name]
    macros: dict[str, Macro] = {}
    for _ in range(DEEPEST):
        for name in [x for x, used in needs.items() if not any(y in needs for y in used)]:
            del needs[name]
            if macro := _macro(known[name], macros, read):
                macros[name] = macro
    return macros


def _uses(text: str, known: Mapping[str, Definition]) -> set[str]:
    names = (x[2] or x[1] + "}" for x in _USE.finditer(text)) if known else ()
    return {name for name in names if name in known}


def equivalent_of(environment: str, macros: Macros) -> str:
    """It returns the known environment that a project's own acts like, or else the same name."""
    return macro.text if (macro := macros.get(f"{{{environment}}}")) else environment


def _macro(definition: Definition, macros: Macros, read: Read) -> Macro | None:
    name, arguments, body = definition
    side = _unmatched_delimiter(body, macros)
    if name.startswith("{"):
        # Its own arguments need not be those of a frame or a block.
        is_like = side and side.kind == "begin" and not (side.text in commands.TITLED and arguments)
        return side if is_like else None
    other = None if side or arguments else _ONE_COMMAND.fullmatch(body)
    if other and (other[1] in macros or commands.is_known(other[1])):
        return macros.get(other[1], Macro("alias", other[1]))
    macro = side or _printed(body, lambda text: read(text, macros))
    return macro and macro._replace(arguments=arguments)


def _unmatched_delimiter(body: str, macros: Macros) -> Macro | None:
    """It returns what a body leaves open, or closes without having opened."""
    opened: list[str] = []
    closed: list[str] = []
    for token in _SIDE.finditer(body):
        side, name = _DELIMITERS.get(token[0], (token["side"], token["environment"]))
        if (macro := macros.get(token["command"])) and macro.kind in ("begin", "end"):
            side, name = macro.kind, macro.text
        elif (bare := (token["command"] or "").removeprefix("end")) in _ALSO_COMMANDS:
            side, name = "begin" if bare == token["command"] else "end", bare
        if not side:
            continue
        name = equivalent_of(name, macros)
        if side != "begin" and opened[-1:] == [name]:
            opened.pop()
        else:
            (closed if side == "end" else opened).append(name)
    if bool(opened) == bool(closed):
        return None
    names = opened or closed[::-1]
    # A picture may be only the frame around a box of prose.
    opaque = [x for x in names if x in commands.OPAQUE and "minipage" not in names]
    return Macro("begin" if opened else "end", (opaque or names[::-1])[0])


def _printed(body: str, read: Callable[[str], list[Passage]]) -> Macro | None:
    """It returns what the body adds to a sentence."""
    source = f"{_BEFORE} {body}%\n{_AFTER}"
    found = read(source)
    first = min(found, key=lambda x: x.starts[0])
    if all(x.kind == "name" for x in first.meanings.values()):
        first = masked(first)  # With the words of the macros that it uses.
    first = with_meanings(source, first)
    printed = _PARAMETER.findall(" ".join(x.text for x in found))
    prose = int(printed[-1]) if printed else 0
    if _INDEX.sub("", body).count(f"#{prose}") > printed.count(str(prose)):
        prose = 0  # It is also a label or an address, which a fix would break.
    text = " ".join(first.text.strip(_BEFORE + _AFTER).split())
    alone = first.stand_ins[0] if text == STAND_IN else None
    if not first.text.endswith(_AFTER):
        if alone and alone.kind == "formula" and not prose:
            return Macro("display", meaning=alone)
        return Macro("block", prose=prose)
    if "#" in text:
        return _wrapper(body, text, prose)
    if STAND_IN in text:
        return _stand_in(body, first)
    if any(map(str.isalnum, text)):
        shown = text if len(text) <= _LONGEST_WORDS else ""
        if _MATHS.search(body):
            return Macro("stand-in", meaning=StandIn("formula", text))
        return Macro("stand-in", shown, StandIn("name", text))
    if prose:
        return Macro("note", prose=prose)
    if not text and any(_CITED.match(x.text) for x in read(f"in {body}")):
        return Macro("citation")
    return Macro("marks", text)


def _wrapper(body: str, text: str, prose: int) -> Macro | None:
    """It returns the macro for a body that prints an argument as it is."""
    is_wrapped = bool(_WRAPPED.fullmatch(text))
    if _WRAPPED.fullmatch(text.rstrip(".:— ")) and (not is_wrapped or _RUN_IN.search(body)):
        return Macro("block", prose=prose)  # A heading that runs into its paragraph.
    if is_wrapped and (_NAMING.search(body) or not prose):
        return Macro("stand-in", meaning=StandIn("name", text), prose=prose)
    if is_wrapped:
        return Macro("text", prose=prose)
    if _ANNOTATION.fullmatch(text):
        return Macro("note", prose=prose)
    return Macro("stand-in", meaning=StandIn("name", text.replace(STAND_IN, "")), prose=prose)


def _stand_in(body: str, printed: Passage) -> Macro | None:
    """It returns the macro for a body that prints neither prose nor an argument as it is."""
    meaning = printed.stand_ins[0]
    if meaning.kind == "reference":
        shown = masked(printed).text.strip(f"{_BEFORE} {_AFTER}")
        is_one = shown.endswith(references.NUMBER) and STAND_IN not in shown
        return Macro("stand-in", shown if is_one else "", meaning)
    if meaning.kind != "name" or meaning.text:
        return Macro("stand-in", meaning=meaning)
    return Macro("stand-in", meaning=StandIn("formula", body)) if _MATHS.search(body) else None
