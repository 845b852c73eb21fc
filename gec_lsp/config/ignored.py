"""Single findings that the user has dismissed, known by the words around them."""

import hashlib
import json
import re
from pathlib import Path
from typing import Any

from gec_lsp.config import user_files
from gec_lsp.core.edit import Edit
from gec_lsp.core.errors import CheckError
from gec_lsp.core.text import HAN

IGNORED = "ignored.json"
FORMAT = 1

# Users' files hold keys, so these and `key_of` are part of the format.
_TOKEN = re.compile(rf"{HAN}|(?:(?!{HAN})\w)+")
_CONTEXT = 3


def key_of(edit: Edit, sentence: str) -> str:
    """It outlasts moved lines, rewrapping, and changes further off in the sentence."""
    before = _TOKEN.findall(sentence[: edit.start])[-_CONTEXT:]
    after = _TOKEN.findall(sentence[edit.end :])[:_CONTEXT]
    context = json.dumps([before, sentence[edit.start : edit.end].strip(), after])
    return hashlib.sha256(context.encode()).hexdigest()[:16]


def read_ignored(path: Path) -> frozenset[str]:
    return frozenset(_table(path, user_files.read(path))["findings"])


def ignore_finding(path: Path, key: str) -> None:
    def added(text: str) -> str:
        table = _table(path, text)
        # Sorted, and one on each line, so that two branches' additions seldom conflict.
        return json.dumps(table | {"findings": sorted({*table["findings"], key})}, indent=1) + "\n"

    user_files.rewrite(path, added)


def _table(path: Path, text: str) -> dict[str, Any]:
    try:
        table = dict(json.loads(text)) if text.strip() else {"format": FORMAT, "findings": []}
    except (ValueError, TypeError, RecursionError):
        table = {}
    number, keys = table.get("format"), table.get("findings")
    if isinstance(number, int) and number > FORMAT:
        raise CheckError(f"{path} is of a newer format: upgrade gec-lsp")
    if number != FORMAT or not isinstance(keys, list) or not all(type(x) is str for x in keys):
        raise CheckError(f"{path} is damaged: mend it or delete it")
    return table
