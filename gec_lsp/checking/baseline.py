"""A baseline: the findings that a project has recorded, so that only new ones are reported.

An entry stands for one finding, so a second copy of an old mistake is new.
"""

import json
import os
import re
from bisect import bisect_left, bisect_right
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from copy import copy
from functools import cache, partial
from itertools import groupby, product
from pathlib import Path
from typing import NamedTuple

from gec_lsp.checking.document import Mark, Placed
from gec_lsp.config import user_files
from gec_lsp.config.configuration import STORE, configure
from gec_lsp.config.ignored import CONTEXT, QUOTE_ESCAPES, TOKEN, context_words
from gec_lsp.config.latex_project import with_project
from gec_lsp.core.errors import CheckError
from gec_lsp.core.text import Span
from gec_lsp.prose.formats.table import format_of, sentences
from gec_lsp.prose.passage import Passage

FORMAT = 1
# A model may mark this many more words than another did, on each side, for the same mistake.
_SLACK = 4
# It ends the code of an entry whose finding only comes up once a recorded one is fixed.
_EXPECTED = " after a fix"

_Words = tuple[str, ...]
_Context = tuple[_Words, _Words, _Words]  # Before the finding, in it, and after it.
_Key = str | _Context


class Entry(NamedTuple):
    path: str
    words: str  # Such as `all the kids [is] at the old`.
    code: str  # Only for the reader.
    fingerprint: str

    @property
    def context(self) -> _Context:
        before, found, after = (tuple(TOKEN.findall(x)) for x in re.split("[][]", self.words))
        return before, found, after

    @property
    def is_expected(self) -> bool:
        return self.code.endswith(_EXPECTED)

    def times_in(self, prose: str) -> int:
        """It returns how often its words occur in a text that has a sentence on each line."""
        if (plain := re.sub("[][]", "", self.words)) not in prose:
            return 0
        before, _, after = self.context
        start = r"^[^\w\n]*" * (len(before) < CONTEXT)
        end = r"[^\w\n]*$" * (len(after) < CONTEXT)
        return len(re.findall(start + re.escape(plain) + end, prose, re.MULTILINE))


class _Found:
    """A finding among the words of its sentence."""

    def __init__(self, path: str, mark: Mark, sentence: Passage) -> None:
        self.mark = mark
        start = bisect_right(sentence.ends, mark.finding.start)
        end = bisect_left(sentence.starts, mark.finding.end)
        tokens = list(TOKEN.finditer(sentence.text))
        self._words = tuple(x[0] for x in tokens)
        self._first = sum(x.end() <= start for x in tokens)
        self._last = sum(x.start() < end for x in tokens)
        if inside := tokens[self._first : self._last]:
            start, end = min(start, inside[0].start()), max(end, inside[-1].end())
        words = context_words(sentence.text.translate(QUOTE_ESCAPES), Span(start, end))
        self.entry = Entry(path, words, mark.finding.code, mark.key)

    def fingerprints(self) -> Iterator[str]:
        yield self.mark.key

    def contexts(self) -> Iterator[_Context]:
        """It yields the contexts of nearby ranges: `kid` fixes `kids is`, and so does `are`."""
        words = self._words
        for start in range(max(0, self._first - _SLACK), self._last + 1):
            for end in range(max(start, self._first), min(self._last + _SLACK, len(words)) + 1):
                yield words[:start][-CONTEXT:], words[start:end], words[end:][:CONTEXT]


class Baseline:
    """`file` is absolute. If it is not there, the baseline is empty."""

    def __init__(self, file: Path) -> None:
        self.file = file
        self._root = (file.parent.parent if file.parent.name == STORE else file.parent).resolve()
        self._entries = _parsed(file, user_files.read(file))
        # The entries of one file, or of any (None), that have a key.
        self._by_key: dict[tuple[str | None, _Key], list[int]] = defaultdict(list)
        for index, entry in enumerate(self._entries):
            keys: tuple[_Key, _Key] = entry.fingerprint, entry.context
            for place in product((entry.path, None), keys):
                self._by_key[place].append(index)
        self._forget()

    def fresh_copy(self) -> "Baseline":
        """It returns it as it was before any check, without reading it again."""
        fresh = copy(self)
        fresh._forget()
        return fresh

    def _forget(self) -> None:
        # For each file that was checked: its findings, each with the entry that stands for it.
        self._checked: dict[str, list[tuple[Entry, int | None]]] = {}
        self._taken: set[int | None] = set()
        self._prose: dict[str, str | None] = {}
        self._expected = Counter[Entry]()
        self._sentences: dict[str, str] = {}  # Of each file that was checked.

    def new(self, path: Path, marks: Sequence[Placed], texts: Iterable[str] = ()) -> list[Mark]:
        """It returns a file's findings that have no entry. Of two alike, the first gets the entry.

        `texts` are all of its sentences, which `pruned` needs.
        """
        name = self._name(path)
        self._sentences[name] = "\n".join(texts).translate(QUOTE_ESCAPES)
        self._taken -= {index for _, index in self._checked.get(name, ())}
        found = [_Found(name, mark, sentence) for mark, sentence in marks]
        matched: dict[_Found, int] = {}
        for owner, keys in product((name, None), (_Found.fingerprints, _Found.contexts)):
            free = cache(partial(self._free, owner))
            for one in (x for x in found if x not in matched):
                if (index := next((x for key in keys(one) for x in free(key)), None)) is not None:
                    matched[one] = index
                    self._taken.add(index)
        self._checked[name] = [(x.entry, matched.get(x)) for x in found]
        return [x.mark for x in found if x not in matched]

    def expect(self, path: Path, rounds: Iterable[Sequence[Placed]]) -> None:
        """It records what a file's fixes would expose, so that making one fails no check."""
        name = self._name(path)
        present = Counter(entry for entry, _ in self._checked[name])
        for marks in rounds:
            new = Counter(_Found(name, *pair).entry for pair in marks) - present
            self._expected |= Counter(x._replace(code=x.code + _EXPECTED) for x in new.elements())

    def _name(self, path: Path) -> str:
        return Path(os.path.relpath(path.resolve(), self._root)).as_posix()

    def _free(self, owner: str | None, key: _Key) -> Iterator[int]:
        for index in self._by_key.get((owner, key), ()):
            if index not in self._taken and (
                owner or self._has_left_its_file(self._entries[index])
            ):
                yield index

    def _has_left_its_file(self, entry: Entry) -> bool:
        """It returns whether the file was renamed, or the words were moved to another."""
        if entry.path not in self._prose:
            self._prose[entry.path] = _prose_of(self._root / entry.path)
        prose = self._prose[entry.path]
        return prose is not None and f" {' '.join(TOKEN.findall(entry.words))} " not in prose

    def pruned(self, is_gone: Callable[[Path], bool]) -> list[Entry]:
        """It returns the entries whose words are still there, each as its finding now is.

        One that met no finding stays too: other flags or settings may bring it up. `is_gone`
        tells whether a file that was not checked is no longer there.
        """
        kept = [x for found in self._checked.values() for x, index in found if index is not None]
        used = Counter((x.path, x.words) for x in (*kept, *self.unrecorded()))
        others = [x for i, x in enumerate(self._entries) if i not in self._taken]
        # A file's own entries come first, and then those that may have moved into it.
        unfixed = {x.path for x in kept}
        for entry in sorted(others, key=lambda x: (x.is_expected, x.path not in self._checked)):
            if entry.is_expected and entry.path in unfixed:
                kept.append(entry)
                continue
            if entry.path in self._checked:
                paths: Iterable[str] = [entry.path]
            elif is_gone(Path(os.path.normpath(self._root / entry.path))):
                paths = self._checked
            else:
                kept.append(entry)
                continue
            for path in paths:
                if used[path, entry.words] < entry.times_in(self._sentences[path]):
                    used[path, entry.words] += 1
                    kept.append(entry._replace(path=path))
                    unfixed.add(path)
                    break
        return kept + list((self._expected - Counter(kept)).elements())

    def unrecorded(self) -> list[Entry]:
        return [x for found in self._checked.values() for x, index in found if index is None]

    def __len__(self) -> int:
        return count(self._entries)

    def write(self, entries: Sequence[Entry]) -> None:
        """It writes only its own changes, so that those of a concurrent run are kept."""
        were, are = Counter(self._entries), Counter(entries)

        def merged(text: str) -> str:
            now = Counter(_parsed(self.file, text))
            for entry in (were - are) + (are - were):
                now[entry] = are[entry]
            return _serialised(list(now.elements()))

        user_files.rewrite(self.file, merged)


def count(entries: Iterable[Entry]) -> int:
    """It returns how many stand for a finding that has come up."""
    return sum(not x.is_expected for x in entries)


def _prose_of(path: Path) -> str | None:
    """It returns a file's words, each between spaces, or None if the file cannot be read."""
    try:
        format = format_of(path.name, text=lambda: user_files.read(path)) or "plaintext"
        reading = with_project(configure(path), path).parse_options
        found = sentences(user_files.read(path), format, reading)
    except CheckError:
        return None
    return "".join(f" {' '.join(TOKEN.findall(sentence.text))} \n" for sentence in found)


def _serialised(entries: Sequence[Entry]) -> str:
    """It returns the file's text: sorted, a finding a line and no positions, for small diffs."""
    files = []
    for path, group in groupby(sorted(entries), key=lambda entry: entry.path):
        rows = ({"words": x.words, "code": x.code, "fingerprint": x.fingerprint} for x in group)
        lines = ",\n".join(f"   {json.dumps(row, ensure_ascii=False)}" for row in rows)
        files.append(
            f"\n  {json.dumps(path, ensure_ascii=not path.isprintable())}: [\n{lines}\n  ]"
        )
    return f'{{\n "format": {FORMAT},\n "files": {{{",".join(files)}\n }}\n}}\n'


def _parsed(file: Path, text: str) -> list[Entry]:
    if not text.strip():
        return []
    fault = "is damaged, or is no baseline: mend it, or delete it and record anew"
    with user_files.versioned_json(file, text, FORMAT, fault) as table:
        entries = [Entry(path, **row) for path, rows in table["files"].items() for row in rows]
        if not all(isinstance(part, str) for x in entries for part in x):
            raise TypeError
        return [x for x in entries if x.context]
