"""Which strings of a program are documentation. Any other is data."""

import re
from collections.abc import Callable, Iterator, Sequence
from functools import partial

from gec_lsp.core.text import Span, replace
from gec_lsp.prose.formats.runs import Run
from gec_lsp.prose.scanning import blank

_STRING = re.compile(r"""(?:[rRuU]|~[sS])?("{3}|'{3}|")([\s\S]*)\1""")
_LAYOUT = re.compile(r"[][(){}\n]|\\\n")

_HEADER = re.compile(
    r"(?:(?P<type>(?:cdef\s++)?class|struct|trait)|(?:async\s++|cp?)?def|fn)\s.*:", re.DOTALL
)
# The docstrings of these are the rules of a grammar, in PLY.
_RULE = re.compile(r"def ([pt])_\w+\((?:self, ?)?\1\):")
_ASSIGNMENT = re.compile(
    r"(?:type\s++)?(?!(?:else|try|except|finally|lambda)\b)[\w.]++\s*+[=:](?!=)"
)

_UNFINISHED = tuple("=,*+-/<>&|?:")
_DOCUMENTED = re.compile(r"[ \t]*+\n?[ \t]*+(?!(?:end|else|elseif|catch|finally)\b)[\w@(]")

_DEFINITION = r"\((?:cl-)?def(?:{})\s+[^\s()]+\s+(?:\([^()]*\)\s+)?\Z"
_RETURNED = re.compile(r"\s*+\)")


def _outline(source: str, runs: Sequence[Run]) -> str:
    """It returns the code with no comments, and with nothing but quotation marks in its strings."""
    strings = [(Span(x, y), '"' * (y - x)) for kind, x, y in runs if kind == "string"]
    comments = [(Span(x, y), blank(source[x:y])) for kind, x, y in runs if kind == "comment"]
    return replace(source, strings + comments)


def _statements(outline: str) -> Iterator[tuple[int, Span]]:
    """It yields the indent and the span of each logical line, which brackets may continue."""
    depth = start = 0
    for mark in _LAYOUT.finditer(outline + "\n"):
        depth = max(0, depth + (mark[0] in "([{") - (mark[0] in ")]}"))
        if mark[0] == "\n" and not depth:
            text = outline[start : mark.start()].rstrip()
            if text:
                indent = len(text) - len(text.lstrip())
                yield indent, Span(start + indent, start + len(text))
            start = mark.end()


def _python(outline: str, strings: set[Span]) -> Iterator[Span]:
    """It yields each string that opens a module, class or function, or follows an attribute."""
    scopes: list[tuple[int, bool]] = []  # Each with its indent, and whether it is a function.
    expected = True
    for indent, span in _statements(outline):
        while scopes and scopes[-1][0] >= indent:
            scopes.pop()
        text = span.of(outline)
        code = text.rstrip('"')  # Without a string that ends it.
        if header := _HEADER.fullmatch(code.rstrip()):
            scopes.append((indent, not header["type"]))
            expected = not _RULE.match(code)
        if expected and (header or not code) and code != text:
            yield Span(span.start + len(code), span.end)
            expected = False
        elif not header:
            local = scopes and scopes[-1][1] and not text.startswith("self.")
            expected = not local and bool(_ASSIGNMENT.match(text))


def _julia(outline: str, strings: set[Span]) -> Iterator[Span]:
    """It yields a string at the margin, right above what it documents."""
    previous = ""
    for indent, span in _statements(outline):
        alone = not indent and span in strings and not previous.endswith(_UNFINISHED)
        if alone and _DOCUMENTED.match(outline, span.end):
            yield span
        previous = span.of(outline)


def _after(pattern: str, outline: str, strings: set[Span]) -> Iterator[Span]:
    """It yields the strings that follow a pattern, except one that a Lisp function returns."""
    before = re.compile(pattern)
    for start, end in strings:
        if before.search(outline, max(0, start - 200), start) and not _RETURNED.match(outline, end):
            yield Span(start, end)


_FINDERS: dict[str, Callable[[str, set[Span]], Iterator[Span]]] = {
    **dict.fromkeys("python cython mojo vyper".split(), _python),
    **dict.fromkeys(["clojure", "clojurescript"], partial(_after, _DEFINITION.format("macro|n-?"))),
    **dict.fromkeys(
        ["common-lisp", "emacs-lisp"],
        partial(_after, _DEFINITION.format("un|macro|subst|generic|method")),
    ),
    "elixir": partial(_after, r"@(?:module|type)?doc\s+\Z"),
    "julia": _julia,
}


def find(source: str, language: str, runs: Sequence[Run]) -> dict[int, Span]:
    """It returns the text of each docstring, by the start of its string."""
    if language not in _FINDERS:
        return {}
    strings = {
        Span(start, start + len(source[start:end].rstrip()))
        for kind, start, end in runs
        if kind == "string"
    }
    found = {}
    for span in _FINDERS[language](_outline(source, runs), strings):
        if span in strings and (string := _STRING.fullmatch(source, *span)):
            found[span.start] = Span(*string.span(2))
    return found
