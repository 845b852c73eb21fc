"""The title and the summaries in a page's front matter."""

import re
from collections.abc import Sequence

from gec_lsp.core.text import Span
from gec_lsp.prose.formats import metadata
from gec_lsp.prose.passage import Part

_KEYS = {"abstract", "description", "excerpt", "subtitle", "summary", "title"}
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
