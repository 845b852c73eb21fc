"""The tags that turn a sentence into its correction."""

from collections import Counter
from collections.abc import Container, Iterable, Iterator, Sequence
from functools import cache
from typing import NamedTuple

from rapidfuzz.distance import Levenshtein, Prefix

from gec_lsp.core.text import STAND_IN
from gec_lsp.engines.english.edits.alignment import Change
from gec_lsp.engines.english.edits.classifier import is_move, is_punctuation, letters
from gec_lsp.engines.english.edits.merger import LONGEST_MOVE
from gec_lsp.engines.english.edits.words import Word, space_before
from gec_lsp.engines.english.lexicon.spelling import Dictionary
from gec_lsp.engines.english.tagger.tags import CASES, FORMS, REWRITE, SPLITS, Slot, respelt

# A tag is learnt if the real corrections have it so often. The decoder writes the rest.
_LEAST = 4
_WORD_TAGS = (REWRITE, "delete", "space", "swap", *CASES, *FORMS, *SPLITS)
_GAP_TAGS = (REWRITE, "hyphen", "join")
_LONGEST_INSERTION = 3
_dictionary = cache(Dictionary)

Tags = dict[Slot, str]


class Labels(NamedTuple):
    tags: Tags
    rewrites: list[Change]  # The words that the decoder must write.
    kept: list[tuple[int, int]]  # Each unchanged word's place in the source and in the target.


class _Any:
    def __contains__(self, tag: object) -> bool:
        return True


class _Pair(NamedTuple):
    source: Sequence[Word]
    target: Sequence[Word]
    known: Container[str]

    def lower(self, change: Change) -> tuple[list[str], list[str]]:
        these = [self.source[i].text.lower() for i in change.source]
        return these, [self.target[i].text.lower() for i in change.target]

    def written(self, words: range) -> str:
        return "".join(" " * space_before(self.target, i) + self.target[i].text for i in words)


def label(source: Sequence[Word], target: Sequence[Word], known: Container[str] = _Any()) -> Labels:
    """It uses only the `known` tags. Spaces at marks, and a last full stop, are left out."""
    pair, labels = _Pair(source, target, known), Labels({}, [], [])
    done = Change(range(0), range(0))
    for change in [*_changes(pair), None]:
        stop = change.source.start if change else len(source)
        same = list(enumerate(range(done.source.stop, stop), done.target.stop))
        labels.kept.extend((this, that) for that, this in same)
        recased = (Change(range(a, a + 1), range(b, b + 1)) for b, a in same)
        for each in [*(x for x in recased if _is_recased(pair, x, labels.tags)), change]:
            if each and each.source.start < len(source):
                _add(pair, each, labels)
        done = change or done
    opening = labels.tags.get(Slot(0, False), "").replace("insert:", "opener:")
    if opening.startswith("opener") and labels.tags.get(Slot(0, True)) == "case:lower":
        del labels.tags[Slot(0, True)]
        labels.tags[Slot(0, False)] = opening if opening in known else REWRITE
    return labels


def has_arcs(rewrite: Change) -> bool:
    """It returns whether the tree is worth correcting: one word for another leaves it as it is."""
    return bool(rewrite.target) and (len(rewrite.source), len(rewrite.target)) != (1, 1)


def _is_recased(pair: _Pair, change: Change, tags: Tags) -> bool:
    """It returns whether the word's case changes, and not only because of the edit before it."""
    this, that = change.source.start, change.target.start
    opens = this and not that and pair.source[0].text[0].isupper()
    opens = opens or tags.get(Slot(this - 1, True)) == "word:."
    return pair.source[this].text != pair.target[that].text and not opens


def _changes(pair: _Pair) -> Iterator[Change]:
    """It yields the stretches that differ by more than capitals. The ends of a move are one."""
    these, those = pair.lower(Change(range(len(pair.source)), range(len(pair.target))))
    changes, i, j = [], 0, 0
    for block in Levenshtein.opcodes(these, those).as_matching_blocks():
        if (i, j) != (block.a, block.b):
            changes.append(Change(range(i, block.a), range(j, block.b)))
        i, j = block.a + block.size, block.b + block.size
    while changes:
        whole = changes[0].through(changes[min(1, len(changes) - 1)])
        moves = len(whole.source) <= LONGEST_MOVE and is_move(*pair.lower(whole))
        yield whole if moves else changes[0]
        del changes[: 1 + moves]


def _add(pair: _Pair, change: Change, labels: Labels) -> None:
    these, those = pair.lower(change)
    if len(these) == 2 and these == those[::-1]:
        labels.tags[Slot(change.source.start, True)] = "swap"
    elif not is_move(these, those) and (found := _cheapest(pair, change)) is not None:
        labels.tags.update(found)
    else:
        slots = [Slot(i, True) for i in change.source] or [Slot(change.source.start, False)]
        labels.tags.update(dict.fromkeys(slots, REWRITE))
        labels.rewrites.append(change)


def _cheapest(pair: _Pair, change: Change) -> Tags | None:
    """It returns None if the tags cannot write the change, or if it is more than a few words."""
    if max(map(len, change)) > 4:
        return None

    @cache
    def best(i: int, j: int, may_insert: bool) -> tuple[float, Tags] | None:
        rest = Change(range(i, change.source.stop), range(j, change.target.stop))
        if not rest.source and not rest.target:
            return 0.0, {}
        options = [
            (cost + later[0], tags | later[1])
            for cost, taken, given, tags in _moves(pair, rest, may_insert)
            if all(tag in pair.known for tag in tags.values())
            and (later := best(i + taken, j + given, taken > 0))
        ]
        return min(options, key=lambda option: option[0], default=None)

    found = best(change.source.start, change.target.start, True)
    # Deleting a word and inserting another is no way to write what no one tag can.
    return found[1] if found and found[0] < 1.9 * max(map(len, change)) else None


def _moves(pair: _Pair, rest: Change, may_insert: bool) -> Iterator[tuple[float, int, int, Tags]]:
    """It yields each next edit's cost, the words that it takes and gives, and its tags."""
    (these, those), i, j = pair.lower(rest), rest.source.start, rest.target.start
    word, gap = Slot(i, True), Slot(i, False)
    for count in range(1, min(_LONGEST_INSERTION, len(those)) * may_insert + 1):
        text = pair.written(rest.target[:count]).strip()
        text = text if text[:2].strip() == "I" else text.lower()
        is_hyphen = text == "-" and not space_before(pair.target, j)
        if STAND_IN not in text and i < len(pair.source):
            yield 0.7 + 0.3 * count, 0, count, {gap: "hyphen" if is_hyphen else f"insert:{text}"}
    if not these:
        return
    is_space = these[0] == "-" and space_before(pair.target, j) > space_before(pair.source, i + 1)
    yield 1.0, 1, 0, {word: "space" if is_space and not space_before(pair.source, i) else "delete"}
    if those and these[1:] and "".join(these[:2]) == those[0] and space_before(pair.source, i + 1):
        yield 0.5, 2, 1, {Slot(i + 1, False): "join"}
    elif those and these[1:2] == ["-"] and "".join(these[:3:2]) == those[0]:
        yield 0.5, 3, 1, {Slot(i + 1, True): "delete"}
    elif those and these[1:2] == ["'s"] and these[0] + "s" == those[0]:
        yield 0.5, 2, 1, {Slot(i + 1, True): "word:s"}
    for count in range(1, min(3, len(those)) + 1):
        new = pair.written(rest.target[:count]).strip()
        is_one = " " not in new and new[-1] not in ",;:"
        if count == 1 or is_one or letters(those[:count]) == letters(these[:1]):
            for cost, tag in _respellings(pair.source[i].text, new, j == 0 and i > 0):
                yield cost, 1, count, {word: tag}


def _respellings(old: str, new: str, opens: bool) -> Iterator[tuple[float, str]]:
    """It yields the tags that write the one word for the other, with the most general first."""
    dictionary, shared = _dictionary(), Prefix.similarity(old.lower(), new.lower())
    is_word = is_punctuation(old) or dictionary.knows(old) or letters([old]) == letters([new])
    ending = f"ending:{old[shared:]}>{new[shared:]}".lower()
    is_ending = shared >= 3 and is_word and max(len(old), len(new)) - shared <= 5
    literal = [f"word:{new if new == 'I' else new.lower()}"] * (is_word and ">" not in new)
    tags = [*CASES, *FORMS, *SPLITS, *[ending] * (is_ending and ending.count(">") == 1), *literal]
    for rank, tag in enumerate(tags):
        found = respelt(tag, old, dictionary)
        if found == new or (opens and found == new.lower()):
            unlike = 0.6 + 0.5 * (is_punctuation(old) != is_punctuation(new))
            yield 0.5 + rank / 100 + unlike * tag.startswith("word:"), tag


def learn_tags(
    pairs: Iterable[tuple[Sequence[Word], Sequence[Word]]],
) -> tuple[tuple[str, ...], tuple[str, ...]]:
    """It returns the tags for words, and those for gaps."""
    counts = Counter((x.is_word, tag) for pair in pairs for x, tag in label(*pair).tags.items())
    common = sorted(key for key, count in counts.items() if count >= _LEAST)
    words, gaps = ([tag for is_word, tag in common if is_word == x] for x in (True, False))
    return (*dict.fromkeys([*_WORD_TAGS, *words]),), (*dict.fromkeys([*_GAP_TAGS, *gaps]),)
