"""The tables of words and idioms that native writers get wrong. Each file gives its notation."""

import re
from collections.abc import Iterator
from functools import cache
from itertools import permutations, product
from pathlib import Path
from typing import Literal, NamedTuple

from rapidfuzz.distance import Postfix, Prefix

from gec_lsp.core.text import HAN, Span
from gec_lsp.engines.chinese.words import segment

_TABLES = Path(__file__).with_name("tables")
_MISSPELT = re.compile(r"(\w*)\[(\w)(\w+)\](\w*)")
_NEARBY = "[^，。；：？！、]{0,4}"
LONGEST = 6

Table = Literal["words", "idioms", "nonstandard", "contexts"]


def trimmed_edit(start: int, written: str, meant: str) -> tuple[Span, str]:
    """It returns the span and the fix, without the prefix and suffix that the two share."""
    last = Postfix.similarity(written, meant)
    written, meant = written[: len(written) - last], meant[: len(meant) - last]
    first = Prefix.similarity(written, meant)
    return Span(start + first, start + len(written)), meant[first:]


class Entry(NamedTuple):
    right: str
    table: Table
    simplified_only: bool  # Traditional text accepts the other form.


class TableMatch(NamedTuple):
    span: Span
    entry: Entry
    # Its characters may only happen to stand side by side, which is for the model to tell.
    certain: bool

    def change(self, text: str) -> tuple[Span, str]:
        written = self.span.of(text)
        return trimmed_edit(self.span.start, written, self.entry.right)


def _lines(name: str) -> list[list[str]]:
    lines = (_TABLES / f"{name}.txt").read_text(encoding="utf-8").splitlines()
    return [line.split() for line in lines if line and not line.startswith("#")]


def _items(name: str) -> list[str]:
    return [item for line in _lines(name) for item in line]


@cache
def misspellings() -> dict[str, Entry]:
    """It returns the tables' entries, by the wrong form."""
    entries: dict[str, Entry] = {}
    tables: tuple[Table, ...] = ("words", "idioms", "nonstandard")
    for table in tables:
        for item in _items(table):
            match = _MISSPELT.fullmatch(item)
            assert match, item
            before, right, others, after = match.groups()
            entry = Entry(before + right + after, table, table == "nonstandard")
            entries |= {before + other + after: entry for other in others}
    return entries


@cache
def contexts() -> dict[str, list[tuple[re.Pattern[str], Entry]]]:
    """It returns the patterns and entries for each written word. A pattern calls it `word`."""
    found: dict[str, list[tuple[re.Pattern[str], Entry]]] = {}
    for wrong, right, *places in _lines("contexts"):
        for word, place in product(wrong.split("/"), places):
            pattern = place.removesuffix("*").replace("~", _NEARBY)
            compiled = re.compile(pattern.replace("_", f"(?P<word>{word})"))
            meant = right.replace("_", word).strip("-")
            entry = Entry(meant, "contexts", place.endswith("*"))
            found.setdefault(word, []).append((compiled, entry))
    return found


def _pairs(name: str) -> frozenset[tuple[str, str]]:
    return frozenset(pair for group in _items(name) for pair in permutations(group.split("/"), 2))


@cache
def terms() -> dict[str, None]:
    """It returns the technical terms, in the table's order."""
    return dict.fromkeys(_items("terms"))


@cache
def variants() -> frozenset[tuple[str, str]]:
    return _pairs("variants")


@cache
def confusable() -> dict[str, list[str]]:
    """It returns each word's or character's confusion set."""
    placed = {(word, entry.right) for word, rows in contexts().items() for _, entry in rows}
    pairs = _pairs("groups") | {(x, y) for x, y in placed if len(x) == len(y)}
    table: dict[str, list[str]] = {}
    for word, other in sorted(pairs - variants()):
        table.setdefault(word, []).append(other)
    return table


def _matches(text: str) -> Iterator[tuple[Span, Entry]]:
    known, placed = misspellings(), contexts()
    for run in re.finditer(f"{HAN}+", text):
        for start in range(*run.span()):
            for end in range(start + 1, min(start + LONGEST, run.end()) + 1):
                if entry := known.get(text[start:end]):
                    yield Span(start, end), entry
    for word in (word for word in placed if word in text):
        for pattern, entry in placed[word]:
            yield from ((Span(*x.span("word")), entry) for x in pattern.finditer(text))


def listed(text: str) -> list[TableMatch]:
    """It returns the tables' matches in normalised text, but none that cuts a word in two."""
    if not (matches := list(dict.fromkeys(_matches(text)))):
        return []
    words, found = [word.span for word in segment(text, guess=False)], []
    edges = {0, *(word.end for word in words)}
    for span, entry in matches:
        # A lone character's place is all in its pattern, and jieba may join it to a neighbour.
        if span.end - span.start == 1 or {*span} <= edges:
            certain = entry.table == "contexts" or span in words or span.end - span.start > 3
            found.append(TableMatch(span, entry, certain))
        elif entry.table == "idioms":  # Either jieba is misled by the slip, or it is no idiom.
            found.append(TableMatch(span, entry, False))
    return found
