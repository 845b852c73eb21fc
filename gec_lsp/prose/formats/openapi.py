"""The summaries and descriptions of an API in OpenAPI or Swagger, as YAML or as JSON."""

import re
from collections.abc import Sequence

from gec_lsp.core.text import Span
from gec_lsp.prose.formats import metadata, yaml_values
from gec_lsp.prose.passage import Part

_MENTION = re.compile(r"""(?:openapi|swagger)["']?\s*+:""")
# Where the syntax is broken, only its looks can tell an API.
_LOOKS = re.compile(r'^\ufeff?(?:openapi|swagger):|"(?:openapi|swagger)" ?: ?"', re.MULTILINE)
_KEY = re.compile(r"\b(?:description|summary)\W? ?:")
_VERSION_KEYS = {("openapi",), ("swagger",)}
# The keys of these are names that the API's authors chose, such as a property called `example`.
_NAMING = set(
    """$defs callbacks content definitions dependentSchemas encoding examples headers links mapping
    parameters pathItems paths patternProperties properties requestBodies responses schemas scopes
    securityDefinitions securitySchemes variables webhooks x-webhooks""".split()
)
_DATA = {"const", "dataValue", "default", "enum", "example", "value"}


def parts(source: str, skip_patterns: Sequence[str]) -> list[Part]:
    """It returns nothing for any other YAML or JSON."""
    if not _MENTION.search(source):
        return []
    whole, values, is_api = Span(0, len(source)), [], False
    for keys, scalar, in_flow in yaml_values.strings(source, whole):
        is_api |= keys in _VERSION_KEYS
        if keys[-1] in ("description", "summary") and _is_field(keys):
            values.append(yaml_values.value(source, keys[-1], scalar, in_flow))
    return metadata.parts(source, whole, values, skip_patterns) if is_api else []


def unreadable(source: str) -> list[Span]:
    """It returns the places where a mistake in the syntax hides a value."""
    found = yaml_values.unreadable(source, Span(0, len(source))) if _LOOKS.search(source) else []
    return [x for x in found if _KEY.search(source, *x)]


def _is_field(keys: tuple[str, ...]) -> bool:
    """It returns whether the last key is OpenAPI's own, and in no example or extension."""
    naming = ""
    for key in keys[:-1]:
        # A schema lists its examples bare, and Swagger has one for each media type.
        if naming == "examples" and (key == yaml_values.ITEM or "/" in key):
            return False
        if not naming and key not in _NAMING and (key in _DATA or key.startswith("x-")):
            return False
        naming = key if not naming and key in _NAMING else ""
    return not naming
