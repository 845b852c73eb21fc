"""Making the word lists that the English engine ships.

`python -m gec_lsp.lab.training.english.lexicon DATA LISTS` rewrites them. docs/training.md says
what the folder `LISTS` holds.
"""

import gzip
import re
import sys
from collections import defaultdict
from collections.abc import Container, Iterable, Iterator, Mapping
from pathlib import Path

from gec_lsp.core.sounds import article_by_spelling
from gec_lsp.engines.english.lexicon.lists import FOLDER
from gec_lsp.engines.english.lexicon.spelling import Dictionary
from gec_lsp.lab.corpora.files import find, read_lines
from gec_lsp.lab.corpora.fixes import fixes_of
from gec_lsp.lab.corpora.prose import read_prose, read_with_documents, with_stand_ins
from gec_lsp.lab.evaluation.english.clean_prose import KINDS
from gec_lsp.lab.training.english import channel
from gec_lsp.lab.training.english.recipe import read_recipe
from gec_lsp.lab.training.shared.recipe_files import find_recipe

# One writer's typo may repeat, but seldom in so many documents.
DOCUMENTS = 3
# A word of three letters needs twice as many, since it is more often a slip for another.
# A whole word, not a piece of a path or a compound.
_WORD = re.compile(r"(?<![\w'’./@-])[a-z]{3,}(?![\w'’/@-]|\.\w)")


def _documents(prose: Iterable[tuple[str, str]], word: re.Pattern[str]) -> dict[str, int]:
    """It returns how many documents use each word. `prose` pairs a name with each sentence."""
    documents = defaultdict(set)
    for document, sentence in prose:
        for found in word.findall(with_stand_ins(sentence)):
            documents[found].add(document)
    return {found: len(where) for found, where in documents.items()}


def jargon(prose: Iterable[tuple[str, str]], misspellings: Container[str]) -> list[str]:
    """It returns the words that edited prose uses and the dictionaries lack, such as "iterable"."""
    dictionary = Dictionary()
    common = (
        word
        for word, count in _documents(prose, _WORD).items()
        if count >= DOCUMENTS * (1 + (len(word) == 3))
    )
    return sorted(x for x in common if not dictionary.knows(x) and x not in misspellings)


def _words(paths: Iterable[Path]) -> Iterator[str]:
    for path in paths:
        data = path.read_bytes()
        text = (gzip.decompress(data) if path.suffix == ".gz" else data).decode()
        yield from re.findall("(?m)^[A-Za-z]+$", text)


def _misspellings(paths: Iterable[Path]) -> dict[str, str]:
    found = {}
    for line in (line for path in paths for line in read_lines(path)):
        wrong, _, rights = line.strip().partition("->")
        options = [x.strip() for x in rights.split(",") if re.fullmatch("[a-zA-Z' -]+", x)]
        if re.fullmatch("[a-z']+", wrong) and options:
            found[wrong] = ",".join(options)
    return found


def _sounds(paths: Iterable[Path], dictionary: Dictionary) -> dict[str, str]:
    """It returns the article of each word whose spelling misleads, or none if both are said."""
    articles = defaultdict(set)
    for word, first, *_ in (line.split() for path in paths for line in read_lines(path)):
        articles[word.partition("(")[0]].add("an" if first[0] in "AEIOU" else "a")
    return {
        word: "".join(said) * (len(said) == 1)
        for word, said in articles.items()
        if len(word) > 3 and word.isalpha() and dictionary.knows(word.capitalize())
        if (expected := article_by_spelling(word)) and said != {expected}
    }


def _write(name: str, entries: Mapping[str, object] | Iterable[str]) -> None:
    rows = (f"{x}\t{entries[x]}" for x in entries) if isinstance(entries, Mapping) else entries
    text = "".join(f"{row.rstrip()}\n" for row in sorted(rows))
    (FOLDER / f"{name}.txt").write_text(text, "utf-8", newline="\n")


def main(data: Path, lists: Path) -> None:
    """It writes the word lists, and then the channel's weights, which depend on them."""
    corpora, dictionary = read_recipe(find_recipe(None, "en")).corpora.values(), Dictionary()
    prose_files, misspelt = (
        [path for corpus in corpora if corpus.kind == kind for path in corpus.paths([data])]
        for kind in ("prose", "misspellings")
    )
    prose, misspellings = (
        list(read_with_documents(prose_files, "training")),
        _misspellings(misspelt),
    )
    listed = _words(find([lists], "cspell-*/package/dict/*.txt*"))
    terms = {x.lower() for x in listed if not dictionary.knows(x.lower())} - set(misspellings)
    terms.update(jargon(prose, misspellings))
    rare = {x for x in _words(find([lists], "*-english-huge")) if x.islower() and x not in terms}
    counts = _documents(((name, text.lower()) for name, text in prose), re.compile("[a-z]+"))
    _write("misspellings", {x: y for x, y in misspellings.items() if not dictionary.knows(x)})
    _write("terms", terms)
    _write("rare", (x for x in rare if not dictionary.knows(x)))
    _write("counts", {x: n for x, n in counts.items() if x in terms or dictionary.knows(x)})
    _write("sounds", _sounds(find([lists], "cmudict.dict"), dictionary))
    fit_channel(data)


def fit_channel(data: Path) -> None:
    """It fits the channel. General prose is thinned, or its names would drown the terms."""
    technical, general = (read_prose(find([data], x), "training") for x in KINDS.values())
    fixes, prose = fixes_of([data], "training"), technical + general[::12]
    _write("channel", channel.fit(channel.choices(fixes, prose, Dictionary())))


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))
