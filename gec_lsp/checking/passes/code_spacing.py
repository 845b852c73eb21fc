"""Spaces missing in what was taken for code: a word against it, or "a host(server)"."""

import re
from collections.abc import Iterator
from dataclasses import replace

from gec_lsp.checking.passes.prose import Found, Prose
from gec_lsp.checking.passes.rules import Match, Rule, after, apply_rules, before, never, pattern
from gec_lsp.checking.passes.words import FUNCTIONS, word_after, word_before
from gec_lsp.core.function_words import DETERMINERS, FUNCTION_WORDS
from gec_lsp.core.text import STAND_IN
from gec_lsp.prose.normalisation import is_word
from gec_lsp.prose.passage import Passage

_STAND_IN = re.compile(STAND_IN)
# With a space at either end, the "code" lies between two quotations that open with a backtick.
_WITH_WORDS = re.compile(
    r"[a-z]{3,}\([A-Za-z]{3,}\)|(?!`.*`\Z)[A-Za-z]*+(?P<code>`++[^`\s][^`]*+(?<!\s)`++)[A-Za-z]*+"
)
_TOUCHES = pattern(r"[§(](?<=[A-Za-z].)|§[A-Za-z]")
_AFFIXES = frozenset(
    """able ability anti auto inter less like meta multi ness over post semi super under
    wise""".split()
)
_NAMES_A_CALL = frozenset("call constructor function macro method notation returns syntax".split())


def _is_a_word(match: Match) -> bool:
    word = match[0].lower()
    return word not in _AFFIXES and (word in FUNCTION_WORDS or (len(word) > 3 and is_word(word)))


def _is_parenthetical(match: Match) -> bool:
    """It returns whether the brackets hold an aside on a noun, not a function's argument."""
    previous, noun, inner = match.groups()
    is_noun = not DETERMINERS.isdisjoint({previous.lower(), word_before(before(match)).lower()})
    is_called = noun in FUNCTIONS or word_after(after(match)) in _NAMES_A_CALL
    return is_noun and not is_called and is_word(noun) and (inner.isupper() or is_word(inner))


RULES = (
    Rule(
        pattern(r"(?<![^ (])[A-Za-z]{2,}+(?=§)"),
        r"\g<0> ",
        "R:ORTH",
        "A space goes between ‘{right}’ and the code.",
        {"Look in the`bin` folder.": "Look in the `bin` folder.", "It can un`zip` a file.": ""},
        condition=_is_a_word,
        is_safe=never,
    ),
    Rule(
        pattern(r"(?<=§)[A-Za-z]{2,}+"),
        r" \g<0>",
        "R:ORTH",
        "A space goes between the code and ‘{right}’.",
        {
            "Give`-v`to it, or a `-q`flag.": "Give `-v` to it, or a `-q` flag.",
            "All `Node`s are `await`able once `free`d.": "",
            "We call them `heads' and `tails' here.": "",
        },
        condition=_is_a_word,
        is_safe=never,
    ),
    Rule(
        # With the word before, since no fix is allowed where a format sees nothing but code.
        pattern(r"\b([A-Za-z]++) ([a-z]{3,}+)\(([A-Za-z]{3,}+)\)"),
        r"\1 \2 (\3)",
        "R:ORTH",
        "A space goes before the bracket.",
        {
            "Ask the local server(host) first.": "Ask the local server (host) first.",
            "The sleep(seconds) call waits for a malloc(size), or for sort(items).": "",
        },
        condition=_is_parenthetical,
        is_safe=never,
    ),
)


def finds(prose: Prose) -> Iterator[Found]:
    # In a grid, each fix reaches to the border, so two could overlap.
    opened = (_with_stand_ins_expanded(prose.source, x) for x in prose.sentences if not x.in_grid)
    return apply_rules(prose, RULES, "en", [x for x in opened if _TOUCHES.search(x.text)])


def _with_stand_ins_expanded(source: str, sentence: Passage) -> Passage:
    """It returns the sentence with the words that its stand-ins absorbed."""
    for index in reversed([x.start() for x in _STAND_IN.finditer(sentence.text)]):
        start, end = sentence.starts[index], sentence.ends[index]
        if not (match := _WITH_WORDS.fullmatch(source, start, end)):
            continue
        left, right = match.span("code") if match["code"] else (end, end)
        text = source[start:left] + STAND_IN * (left < right) + source[right:end]
        starts = [*range(start, left), *[left] * (left < right), *range(right, end)]
        sentence = replace(sentence.rewrite([((index, index + 1), text)]), masked=())
        sentence.starts[index : index + len(text)] = starts
        sentence.ends[index : index + len(text)] = [*starts[1:], end]
    return sentence
