"""A Jupyter notebook: its Markdown cells, and the comments in its code cells."""

import json
import re
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterator
from functools import partial

from gec_lsp.core.errors import CheckError
from gec_lsp.core.text import Span
from gec_lsp.prose.directives import verb_of
from gec_lsp.prose.encoded import decoded, without
from gec_lsp.prose.formats import code_names
from gec_lsp.prose.formats.anchors import is_target, markdown_targets
from gec_lsp.prose.passage import Part

# The keys and indices that lead to a value.
_Path = tuple[str | int, ...]

_TOKEN = re.compile(r'(?P<string>"(?:[^"\\]++|\\.)*+")(?P<colon>\s*+:)?|[][{},]')
_ESCAPE = re.compile(r"\\u[dD][89abAB]..\\u[dD][c-fC-F]..|\\u....|\\.")
_ESCAPED_LETTER = re.compile(r"\\u(?!00[0-7])")
_DEEPEST = 7  # Nothing that is read lies deeper.

_NOTEBOOK_LANGUAGE: list[_Path] = [
    ("language_info", "name"),
    ("kernelspec", "language"),
    ("language",),
]
_CELL_LANGUAGE: list[_Path] = [("vscode", "languageId"), ("dotnet_interactive", "language")]
_STANDARD = re.compile(r"(?<=c\+\+)\d+$")
_CELL_MAGIC = re.compile(r"\s*+%%(\S*).*")
# The rest of such a cell is still in the kernel's language.
_WRAPPERS = {"capture", "debug", "prun", "px", "time", "timeit"}
# Commands to IPython and its shell, Quarto's options, and Colab's forms.
_NOT_CODE = re.compile(
    r"""^[ \t]*+(?:[!%]{1,2}[\w./$](?!.*(?:"{3}|'{3}))|\#\ ?\|).* | \#\ ?@(?:param|title)\b.*""",
    re.MULTILINE | re.VERBOSE,
)
# Each cell is read by itself, so these are what carries `gec: off` into the next one.
_SWITCH_COMMENT = re.compile(
    r"""(?<!\S)(?:<!--|\[//\]:\ \#\ \(|\#++|//++|/\*|%|--|;++)\s?
    gec:\ *(?P<verb>on|off)(?!-?\w|\[)""",
    re.IGNORECASE | re.VERBOSE,
)
_HEADING = re.compile(r"^ {0,3}(?:#{1,6} .*|\S.*(?=\n {0,3}(?:=++|-++) *+$))", re.MULTILINE)


def _values(source: str) -> Iterator[tuple[_Path, Span]]:
    """It yields the path and place of each string and object, which `json` does not give."""
    path: list[str | int] = []
    for token in _TOKEN.finditer(source):
        if token["colon"]:
            path[-1] = token["string"][1:-1]
        elif (token["string"] or token[0] == "{") and len(path) <= _DEEPEST:
            # Before version 4, the cells were in a worksheet.
            inner = path[2:] if path[:2] == ["worksheets", 0] else path
            yield tuple(inner), Span(token.start() + 1, token.end() - 1)
        if token[0] in ("[", "{"):
            path.append(0 if token[0] == "[" else "")
        elif token[0] in ("]", "}"):
            path.pop()
        elif token[0] == "," and isinstance(path[-1], int):
            path[-1] += 1


def cell_starts(source: str) -> list[int]:
    """It returns where each cell of a valid notebook starts."""
    return [span.start for path, span in _values(source) if len(path) == 2 and path[0] == "cells"]


def _validate(source: str) -> None:
    try:
        notebook = json.loads(source.removeprefix("\ufeff"))
    except (ValueError, RecursionError) as error:
        raise CheckError(
            f"it is not a notebook, because its JSON cannot be read: {error}"
        ) from None
    if not isinstance(notebook, dict) or not {"cells", "worksheets"} & notebook.keys():
        raise CheckError("it is not a notebook, because it has no list of cells")


def parts(source: str) -> Iterator[Part]:
    if not source.strip():  # As an editor makes a new one.
        return
    _validate(source)
    cells = list(_cells(source))
    targets = markdown_targets("\n\n".join(x.content.text for x in cells if x.format == "markdown"))
    is_on = True
    for cell in cells:
        text, switches = cell.content.text, list(_SWITCH_COMMENT.finditer(cell.content.text))
        if not is_on:
            on = next((x.start() for x in switches if verb_of(x) == "on"), len(text))
            cell = without(cell, [Span(0, on)])
        is_on = verb_of(switches[-1]) == "on" if switches else is_on
        headings = _HEADING.finditer(text) if cell.format == "markdown" else ()
        linked = [Span(*x.span()) for x in headings if is_target(x[0], targets)]
        edges = [edge for span in linked for edge in cell.content.source_span(span)]
        yield cell._replace(encode=partial(_unless_within, edges, cell))


def _cells(source: str) -> Iterator[Part]:
    cells: dict[_Path, list[Span]] = defaultdict(list)
    facts: dict[_Path, str] = {}
    for path, span in _values(source):
        if path[:1] == ("cells",) and path[2:3] in (("source",), ("input",)):
            cells[path[:2]].append(span)
        elif "outputs" not in path:
            facts[path] = span.of(source)

    def language(owner: _Path, keys: list[_Path]) -> str | None:
        return next(filter(None, (facts.get((*owner, "metadata", *x)) for x in keys)), None)

    kernel = language((), _NOTEBOOK_LANGUAGE) or "python"
    # A fix is written as the rest of the file is.
    ascii_only = source.isascii() and bool(_ESCAPED_LETTER.search(source))

    def encode(source: str, span: Span, fix: str) -> str:
        return json.dumps(fix, ensure_ascii=ascii_only)[1:-1]

    for cell, spans in cells.items():
        kind = facts.get((*cell, "cell_type"))
        content = decoded(source, spans, _ESCAPE, lambda escape: json.loads(f'"{escape}"'))
        if kind in ("markdown", "heading"):
            yield Part("markdown", content, encode)
        elif kind == "code":
            format, hidden = code_cell(content.text, language(cell, _CELL_LANGUAGE) or kernel)
            if format:
                yield without(Part(format, content, encode), hidden)


def code_cell(text: str, language: str) -> tuple[str | None, list[Span]]:
    """It returns the format of a code cell, and its lines that are not in that format."""
    hidden = []
    if magic := _CELL_MAGIC.match(text):
        language = language if magic[1] in _WRAPPERS else magic[1]
        hidden.append(Span(*magic.span()))
    name = _STANDARD.sub("", language.lower())
    format = "markdown" if name == "markdown" else code_names.by_id(name)
    if format in ("python", "splus", "julia"):
        hidden += [Span(*x.span()) for x in _NOT_CODE.finditer(text)]
    return format, hidden


def _unless_within(edges: list[int], cell: Part, source: str, span: Span, fix: str) -> str | None:
    """It returns the encoded fix, or None in a linked heading, whose anchor keeps even capitals."""
    return None if bisect_right(edges, span.start) % 2 else cell.encode(source, span, fix)
