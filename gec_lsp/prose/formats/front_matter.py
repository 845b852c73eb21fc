"""The title and the summaries in a page's front matter."""

import re
from collections.abc import Sequence
from importlib import import_module

from gec_lsp.core.text import Span
from gec_lsp.prose.formats import metadata
from gec_lsp.prose.passage import Part

_KEYS = {"abstract", "description", "excerpt", "subtitle", "summary", "title"}
_KEY = re.compile(rf"\b(?:{'|'.join(_KEYS)})\W? *[:=]", re.IGNORECASE)
_FRONT_MATTER = re.compile(
    r"""\ufeff?\s*+(?:---\ *+(?P<yaml>[\r\n].*?[\r\n])(?:---|\.\.\.)
    | \+\+\+\ *+(?P<toml>[\r\n].*?[\r\n])\+\+\+)""",
    re.DOTALL | re.VERBOSE,
)


def parts(source: str, skip_patterns: Sequence[str]) -> list[Part]:
    if not (front := _FRONT_MATTER.match(source)):
        return []
    whole = Span(*front.span(front.lastindex or 0))
    if front["toml"]:  # Most pages have no need of either parser.
        from gec_lsp.prose.formats import toml_values

        values = [x for x in toml_values.strings(source, whole) if x.key in _KEYS]
    else:
        from gec_lsp.prose.formats import yaml_values

        values = [
            yaml_values.value(source, keys[0].lower(), scalar, in_flow)
            for keys, scalar, in_flow in yaml_values.strings(source, whole)
            if len(keys) == 1 and keys[0].lower() in _KEYS
        ]
    return metadata.parts(source, whole, values, skip_patterns)


def unreadable(source: str) -> list[Span]:
    """It returns the places where a mistake in the syntax hides a value."""
    if not (front := _FRONT_MATTER.match(source)):
        return []
    syntax = import_module(f"{__package__}.{front.lastgroup}_values")
    found = syntax.unreadable(source, Span(*front.span(front.lastindex or 0)))
    return [x for x in found if _KEY.search(source, *x)]
