"""Names in a form that is never right: `monday`, `Github`. `names.py` has the doubtful ones."""

import re
from collections.abc import Iterator
from functools import cache

from gec_lsp.checking.passes.prose import Found, Prose
from gec_lsp.checking.passes.rules import LIKELY
from gec_lsp.checking.passes.words import is_quoted, listed
from gec_lsp.core.edit import Edit

# Not a part of an identifier, a path or a call.
_WORD = re.compile(
    r"(?<![\w@#$./\\=-])[A-Za-z][A-Za-z\d]++(?![_(=\\]|[.:][A-Za-z]|[À-ɏ])", re.ASCII
)


@cache
def spellings() -> dict[str, str]:
    """Returns each listed name, by its form in small letters."""
    return {x.lower(): x for name in ("proper", "products") for x in listed(name)}


@cache
def _proper() -> frozenset[str]:
    return frozenset(listed("proper"))


def _is_another_word(word: str) -> bool:
    """`IOs` is no misspelling of `iOS`."""
    return word.removesuffix("s").isupper() or word in ("Latex", "Postscript", "Zookeeper")


def finds(prose: Prose) -> Iterator[Found]:
    names = spellings()
    for sentence in prose.sentences:
        for match in _WORD.finditer(sentence.text):
            wrong = match[0]
            right = names.get(wrong.lower(), wrong)
            if right == wrong or _is_another_word(wrong) or is_quoted(sentence.text, match.start()):
                continue
            # A product in small letters may be a command or a package.
            if wrong.islower() != (right in _proper()) or not prose.language_of(sentence):
                continue
            english, chinese = f"The name is written ‘{right}’.", f"这个名称应写作“{right}”。"
            chinese *= prose.language_of(sentence) == "zh"
            yield Found(sentence, Edit(*match.span(), (right,), "R:ORTH", english, LIKELY, chinese))
