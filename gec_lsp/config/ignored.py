"""Single findings that the user has dismissed, known by the words around them."""

import hashlib
import json
import re
from collections.abc import Callable
from pathlib import Path
from typing import Any

from gec_lsp.config import user_files
from gec_lsp.core.edit import Edit
from gec_lsp.core.text import HAN, STAND_IN, Span
from gec_lsp.prose.formats.table import sentences
from gec_lsp.prose.options import Options

IGNORED = "ignored.json"
FORMAT = 1

# Users' files hold keys, so these and `key_of` are part of the format.
TOKEN = re.compile(rf"{HAN}|(?:(?!{HAN})\w)+")
CONTEXT = 3
_REACH = 80  # characters
# In quoted words, brackets mark the finding.
QUOTE_ESCAPES = str.maketrans({"[": "(", "]": ")", STAND_IN: "…"})


def key_of(edit: Edit, sentence: str) -> str:
    """It returns a finding's key, which outlasts moved lines, rewrapping and distant changes."""
    before = TOKEN.findall(sentence[: edit.start])[-CONTEXT:]
    after = TOKEN.findall(sentence[edit.end :])[:CONTEXT]
    context = json.dumps([before, sentence[edit.start : edit.end].strip(), after])
    return hashlib.sha256(context.encode()).hexdigest()[:16]


def context_words(text: str, found: Span) -> str:
    """It returns a finding among its nearest words, such as `all the kids [is] at the old`."""
    before = text[max(0, found.start - _REACH) : found.start].rpartition("\n\n")[2]
    after = text[found.end : found.end + _REACH].partition("\n\n")[0]
    start = min((x.start() for x in list(TOKEN.finditer(before))[-CONTEXT:]), default=len(before))
    end = max((x.end() for x in list(TOKEN.finditer(after))[:CONTEXT]), default=0)
    words = " ".join(f"{before[start:]}[{found.of(text)[:_REACH]}]{after[:end]}".split())
    return "".join(filter(str.isprintable, words))


def prose_around(source: str, format: str, options: Options, found: Span) -> str:
    """It returns a finding's words from its sentence, and so without the code or markup nearby."""
    for sentence in sentences(source, format, options):
        if found.start in sentence.starts or found.end in sentence.ends:
            return context_words(sentence.text.translate(QUOTE_ESCAPES), sentence.within(found))
    return ""


def read_ignored(path: Path) -> frozenset[str]:
    return frozenset(ignored_words(path))


def ignored_words(path: Path) -> dict[str, str]:
    """It returns each key with its words, which are empty if the file does not have them."""
    return _entries(_table(path, user_files.read(path)))


def ignore_finding(path: Path, key: str, words: str = "") -> None:
    """It adds a key to the file, with the `words` from `prose_around`."""
    _rewrite(path, lambda entries: entries | {key: words or entries.get(key, "")})


def restore_finding(path: Path, key: str) -> None:
    _rewrite(path, lambda entries: {x: words for x, words in entries.items() if x != key})


def _rewrite(path: Path, change: Callable[[dict[str, str]], dict[str, str]]) -> None:
    def changed(text: str) -> str:
        table = _table(path, text)
        # Sorted, and one on each line, so that two branches' additions seldom conflict.
        entries = dict(sorted(change(_entries(table)).items()))
        table |= {
            "findings": list(entries),
            "words": {x: entries[x] for x in entries if entries[x]},
        }
        return json.dumps(table, indent=1, ensure_ascii=False) + "\n"

    user_files.rewrite(path, changed)


def _entries(table: dict[str, Any]) -> dict[str, str]:
    """It returns each key of the file's table with its words, which are optional."""
    words = table["words"] if isinstance(table.get("words"), dict) else {}
    return {key: str(words.get(key, "")) for key in table["findings"]}


def _table(path: Path, text: str) -> dict[str, Any]:
    if not text.strip():
        return {"format": FORMAT, "findings": []}
    with user_files.versioned_json(path, text, FORMAT) as table:
        if not isinstance(keys := table["findings"], list) or {*map(type, keys)} - {str}:
            raise TypeError
        return table
