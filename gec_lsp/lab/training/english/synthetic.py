"""Training text made from correct prose: sentences with errors put in, and headings cut out."""

import random
import re
from collections.abc import Mapping, Sequence

from gec_lsp.core.text import Span, replace
from gec_lsp.engines.english.edits.words import Parse, Word
from gec_lsp.lab.training.english.mistakes import MAKERS
from gec_lsp.lab.training.english.sites import Habits, Site

# How many error types to draw, for each error wanted, before giving up on a sentence.
_TRIES = 6


def corrupt(
    text: str,
    words: Sequence[Word],
    parse: Parse,
    count: int,
    mix: Mapping[str, float],
    misspellings: Mapping[str, Sequence[str]],
    rng: random.Random,
    habits: Habits | None = None,
) -> str:
    """It returns the sentence with up to `count` errors, apart, of types drawn from `mix`."""
    free = {i: Site(words, parse, i, misspellings, rng, habits or {}) for i in range(len(words))}
    changes: list[tuple[Span, str]] = []
    for code in rng.choices(list(mix), list(mix.values()), k=_TRIES * count):
        options = [
            (site, error)
            for site in free.values()
            for error in MAKERS[code](site)
            if error.text != (site.text() if code == "R:ORTH" else site.word)
            and site.index + error.words - 1 in free
        ]
        if not options:
            continue
        site, error = rng.choice(options)
        span = Span(words[site.index].start, words[site.index + error.words - 1].end)
        wrong = error.text
        if site.index == 0 and site.text().istitle() and code != "R:ORTH":
            if not wrong and site.text(1):
                span, wrong = Span(span.start, words[1].end), site.text(1)
            wrong = wrong[:1].upper() + wrong[1:]
        changes.append((span, wrong))
        for index in range(site.index - 1, site.index + error.words + 1):
            free.pop(index, None)
        if len(changes) == count:
            break
    return re.sub(r" +(?=[ ,.]( |$))| (?= )", "", replace(text, changes)).strip()


def fragment(text: str, words: Sequence[Word], parse: Parse, rng: random.Random) -> str:
    """It returns a noun or verb phrase of the sentence, written as a heading or a list item."""

    def below(index: int, top: int) -> bool:
        while index not in (top, parse.heads[index]):
            index = parse.heads[index]
        return index == top

    phrases = []
    for top in range(len(words)):
        if parse.pos(top) == "NOUN" or parse.form(top) in ("VBG", "VB"):
            inside = [i for i in range(len(words)) if below(i, top)]
            while inside[0] < top and parse.relations[inside[0]] in (
                "case",
                "det",
                "mark",
                "cc",
                "punct",
            ):
                del inside[0]
            while inside[-1] > top and words[inside[-1]].text in ".,:;":
                del inside[-1]
            if 2 <= len(inside) <= 9 and inside[-1] - inside[0] < len(inside):
                phrases.append(text[words[inside[0]].start : words[inside[-1]].end])
    if not phrases:
        return text.removesuffix(".")
    phrase = rng.choice(phrases)
    if rng.random() < 0.25:
        phrase = re.sub(r"\b[a-z]{4,}", lambda match: match[0].title(), phrase)
    return phrase if rng.random() < 0.25 else phrase[0].upper() + phrase[1:]
