"""Names in a wrong form: `monday`, `Github`, `in march`. `names.py` goes by the document's use."""

import re
from collections.abc import Iterator
from functools import cache

from gec_lsp.checking.passes.prose import Found, Prose
from gec_lsp.checking.passes.rules import LIKELY, Rule, apply_rules, before, never, pattern
from gec_lsp.checking.passes.words import is_quoted, word_list
from gec_lsp.core.edit import Edit

# Not a part of an identifier, a path or a call.
_WORD = re.compile(
    r"(?<![\w@#$./\\=-])[A-Za-z][A-Za-z\d]++(?![_(=\\]|[.:][A-Za-z]|[À-ɏ])", re.ASCII
)
_MESSAGE = "The name is written ‘{right}’."
# Where no noun follows, which the word might describe.
_ALONE = r"(?=[.,;:?!)]|$| (?:and|or|for|by|with|at|in|on|as|to|last|next|this|every|since)\b)"
_IN_A_PLACE = r"\b(?:in|into|from|to|across|throughout|speaks?|[A-Z][a-z]+(?:,| and| or)) $"


def _name(words: str, examples: dict[str, str], follows: str = "") -> Rule:
    """It returns a rule for words that are names only in some places, or only together."""
    return Rule(
        pattern(rf"(?<![^ (])(?:{words})(?![\w/(-]|\.\w)"),
        lambda match: match[0].title(),
        "R:ORTH",
        _MESSAGE,
        examples,
        condition=lambda x: (
            not (x[0].istitle() or x[0].isupper())
            and re.search(follows, before(x))
            and not is_quoted(x.string, x.start())
        ),
        is_safe=never,
    )


RULES = (
    _name(
        rf"(?:march|august){_ALONE}|may(?=[.,;?!)]|$)",
        {
            "It ends in august.": "It ends in August.",
            "They march, and the hat it is in may go.": "",
        },
        follows=r"(?i)\b(?:in|since|until|by|of|from|early|late|last|next|\d+(?:st|[nr]d|th)?) $",
    ),
    _name(
        r"(?:march|may|august)(?= (?:\d\d?(?:st|[nr]d|th)\b|(?:\d\d?,? )?(?:19|20)\d\d\b))",
        {"It is due may 3rd.": "It is due May 3rd.", "Up to 3 may fail.": ""},
    ),
    _name(
        r"(?:french|dutch|danish|welsh|mandarin|japan|morocco|oslo)"
        r"(?! (?:fries|fry|toast|press|doors?|windows?|horns?|ovens?|pastr\w+|oranges?|on\b))",
        {"Read the dutch manual.": "Read the Dutch manual.", "We had french toast.": ""},
    ),
    _name(
        rf"(?:china|turkey|chile|jordan|panama|shanghai|wales|(?<!\bto )polish){_ALONE}",
        {
            "It is sold in china, in polish.": "It is sold in China, in Polish.",
            "It is left to polish, and the china is in turkey soup.": "",
        },
        follows=_IN_A_PLACE,
    ),
    _name(
        r"(?i:new (?:york|zealand|jersey|delhi|mexico|orleans)|hong kong|los angeles|las vegas"
        r"|san (?:francisco|diego|jose)|sri lanka|saudi arabia|costa rica|buenos aires|tel aviv"
        r"|united (?:states|kingdom|nations)|(?:south|north|latin) (?:africa|america|korea))",
        {"It ships to hong kong or south Korea.": "It ships to Hong Kong or South Korea."},
    ),
)


@cache
def spellings() -> dict[str, str]:
    """It returns each listed name, by its form in lowercase."""
    return {x.lower(): x for name in ("proper", "products") for x in word_list(name)}


@cache
def _proper() -> frozenset[str]:
    return frozenset(word_list("proper"))


def _is_another_word(word: str) -> bool:
    """It returns whether a word only looks like a listed name, as `IOs` looks like `iOS`."""
    return word.removesuffix("s").isupper() or word in ("Latex", "Postscript", "Zookeeper")


def finds(prose: Prose) -> Iterator[Found]:
    yield from apply_rules(prose, RULES, "en")
    names = spellings()
    for sentence in prose.sentences:
        for match in _WORD.finditer(sentence.text):
            wrong = match[0]
            right = names.get(wrong.lower(), wrong)
            if right == wrong or _is_another_word(wrong) or is_quoted(sentence.text, match.start()):
                continue
            language = prose.language_of(sentence)
            # A product in lowercase may be a command or a package.
            if not language or wrong.islower() != (right in _proper()):
                continue
            english, chinese = _MESSAGE.format(right=right), f"这个名称应写作“{right}”。"
            chinese *= language == "zh"
            yield Found(sentence, Edit(*match.span(), (right,), "R:ORTH", english, LIKELY, chinese))
