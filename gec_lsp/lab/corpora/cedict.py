"""The lexicon, from CC-CEDICT."""

import re
from collections import Counter, defaultdict
from pathlib import Path

from gec_lsp.engines.chinese.lexicon import Lexicon
from gec_lsp.engines.chinese.words import is_han
from gec_lsp.lab.corpora.files import read

_ENTRY = re.compile(r"^\S+ (\S+) \[([^]]*)\] /(.*)$", re.MULTILINE)
_FIELD = re.compile(r"\((?:math\.|comput\w+|law|medicine|anatomy|finance|\w+(?:ics|ology|try))\)")
# A character's rare readings are left out: nobody types it by those.
_COMMON_READING = 0.1


def read_words(path: Path) -> dict[str, bool]:
    """It returns each word, and whether it is a term of some field."""
    words: dict[str, bool] = {}
    for word, _, senses in _ENTRY.findall(read(path)):
        if is_han(word):
            words[word] = words.get(word, False) or bool(_FIELD.search(senses))
    return words


def read_lexicon(path: Path) -> Lexicon:
    readings: defaultdict[str, Counter[str]] = defaultdict(Counter)
    classifiers: dict[str, str] = {}
    for word, pinyin, senses in _ENTRY.findall(read(path)):
        spoken = re.sub(r"\d", "", pinyin.lower()).split()
        if is_han(word) and len(spoken) == len(word):
            for character, syllable in zip(word, spoken, strict=True):
                readings[character][syllable] += 1
            # As in CL:張|张[zhang1],把[ba3]
            if listed := re.findall(r"(\w)\[", "".join(re.findall("CL:([^/]*)", senses))):
                classifiers[word] = "".join(dict.fromkeys([*classifiers.get(word, ""), *listed]))
    syllables: dict[str, str] = {}
    for character, counts in sorted(readings.items()):
        for syllable, count in counts.items():
            if count >= _COMMON_READING * counts.total():
                syllables[syllable] = syllables.get(syllable, "") + character
    return Lexicon(dict(sorted(syllables.items())), classifiers)
