"""One name with other capitals, or with a typo: `RViz` and `Rviz`, `Zentrix` and `Zentirx`."""

import re
from collections import defaultdict
from collections.abc import Iterator

from gec_lsp.checking.passes.capitals import spellings
from gec_lsp.checking.passes.usage import Outlier, Usage, Use, is_clear_majority, minority
from gec_lsp.checking.passes.words import word_after, word_before
from gec_lsp.checking.terms import REPEATS
from gec_lsp.core.function_words import FUNCTION_WORDS
from gec_lsp.core.text import difference
from gec_lsp.prose.normalisation import is_word

# The dictionary has these, but a document that keeps giving one a capital means the name.
_ALSO_WORDS = frozenset(
    "python java docker git ruby rust markdown helm flask maven id ids ok android latex".split()
)
# Beside one of these, a name in lowercase is what one types.
_TYPED_AFTER = frozenset(
    """run running type execute import install sudo via named called parameter argument field option
    variable package module""".split()
)
_TYPED_BEFORE = frozenset(
    """command commands subcommand tool executable binary package packages module directory folder
    user group repository repo namespace tag field key property attribute parameter argument option
    pointer member struct variable prefix extension scheme run build pull push clone commit add exec
    compose init diff log status checkout merge rebase fetch config""".split()
)
# Their makers write these in lowercase, whatever the document does.
_LOWERCASE = frozenset("npm pnpm pip webpack pandas pytest etcd systemd curl nginx conda".split())
_TYPED_NEXT = re.compile(
    r"[(/]|:\S| [a-z]+-[a-z]| ?(?:命令|工具|目录|目錄|文件|字段|参数|參數|属性|屬性|模块|包)"
)
_LONGEST_ABBREVIATION = 5
_NAME = re.compile("[A-Z][A-Za-z]{4,29}")


def capitals(usage: Usage) -> Iterator[Outlier]:
    names: dict[str, list[str]] = defaultdict(list)
    for word in usage.words:
        names[word.lower()].append(word)
    for lower, forms in names.items():
        if len(forms) < 2 or len(lower) < 2 or "-" in lower:
            continue
        # Most such words are ordinary ones, which now and then open a sentence.
        most = max(len(usage.words[x]) for x in forms if x != lower)
        if most < max(REPEATS, len(usage.words.get(lower, ()))) or lower in FUNCTION_WORDS:
            continue
        by_form = {x: list(filter(_shows_its_capitals, usage.uses(x))) for x in forms}
        # A first capital shows a name only where another word would have none.
        named = [x for x in by_form.get(lower.title(), ()) if not x.may_be_capitalised]
        for use, best in minority(by_form):
            if best.istitle() and use.text == lower and len(named) < len(by_form[lower]):
                continue
            if _is_miswritten(use, best):
                yield Outlier(use, best, by_form[best][0], len(by_form[best]))


def _shows_its_capitals(use: Use) -> bool:
    if use.text.islower():
        is_typed = word_before(use.before).lower() in _TYPED_AFTER
        is_typed = is_typed or word_after(use.after) in _TYPED_BEFORE
        return not (
            is_typed or use.before.endswith(("/", ": ", "$ ")) or _TYPED_NEXT.match(use.after)
        )
    return not use.sentence.isupper()


def _is_miswritten(use: Use, best: str) -> bool:
    wrong, lower = use.text, best.lower()
    if best.islower() or wrong in _LOWERCASE or spellings().get(lower) == wrong:
        return False  # Lowercase may be a habit, but is no reason to change a name.
    if wrong.isupper() and best.istitle():
        return False  # An abbreviation, a constant, or emphasis.
    if best.isupper() and len(best) > _LONGEST_ABBREVIATION:
        return False  # A constant or a keyword is named after its word.
    if wrong.islower() and wrong.endswith(("able", "ed")):
        return False  # An adjective that the dictionary lacks.
    if lower in _ALSO_WORDS or not is_word(lower):
        return True
    # An ordinary word is another thing: `rest` and `REST`, `a set` and `Set`.
    return not (wrong.islower() or wrong.isupper() or best.isupper() or use.may_be_capitalised)


def typos(usage: Usage) -> Iterator[Outlier]:
    """It yields each rare name that equals a common one once either or both drop a letter."""
    names = {x: len(numbers) for x, numbers in usage.words.items() if _NAME.fullmatch(x)}
    near: dict[str, list[str]] = defaultdict(list)
    for name in (x for x, count in names.items() if count >= REPEATS and not x.isupper()):
        for short in _shortened(name):
            near[short].append(name)
    for word, count in names.items() if near else ():
        rivals = sorted({x for short in _shortened(word) for x in near.get(short, ())})
        for name in (x for x in rivals if count < REPEATS and _is_typo(word, x)):
            uses = list(usage.uses(name))
            if is_clear_majority(len(uses), count) and not any(map(is_word, (word, name.lower()))):
                is_swap = sorted(word) == sorted(name)
                typo_uses = (x for x in usage.uses(word) if is_swap or not _is_in_a_full_name(x))
                yield from (Outlier(x, name, uses[0], len(uses)) for x in typo_uses)
                break


def _is_in_a_full_name(use: Use) -> bool:
    """It returns whether it is in a person's name, which may well differ by a letter: Zheng."""
    first, last = word_before(use.before), word_after(use.after)
    return last.istitle() or (first.istitle() and not is_word(first.lower()))


def _shortened(word: str) -> set[str]:
    return {word[:index] + word[index + 1 :] for index in range(len(word) + 1)}


def _is_typo(word: str, name: str) -> bool:
    """It returns whether a word is a typo of the name, and no other name such as `ResNeXt`."""
    span, new = difference(word, name)
    old, tail = span.of(word), len(word) - span.end
    is_swap = len(old) == 2 and old == new[::-1]
    is_ending = not tail and not is_swap and (old + new in "sdrn" or len(name) < 7)
    return (old + new).islower() and (is_swap or max(len(old), len(new)) == 1) and not is_ending
