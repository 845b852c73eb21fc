"""One term written closed, with a hyphen, or open: `dataset`, `data-set`, `data set`."""

import re
from collections import defaultdict
from collections.abc import Iterator

from gec_lsp.checking.passes.usage import Outlier, Usage, Use, cased_like, minority
from gec_lsp.checking.passes.words import word_after, word_before
from gec_lsp.core.function_words import DETERMINERS, FUNCTION_WORDS

# Open, a pair with one of these is a phrase, and closed it is another word: `set up`, `every day`.
_LOOSE = FUNCTION_WORDS | frozenset(
    """away along around ahead aside forward together one self ever more less able like wise
    new""".split()
)
# With a hyphen, each is another word: to `re-sign` is not to `resign`.
_OTHER_MEANINGS = re.compile(
    r"""re(?:act|bound|call|cite|claim|coil|collect|count|cover|creat|cur|dress|form|fuse|fund|lay
      |leas|mark|member|mov|pair|place|port|pos|present|press|prove|quest|search|sent|serv|side|sign
      |solv|sort|sourc|stor|strain|tir|treat|turn|view)(?:e?[sd]?|ing|ion)
      |coops?|unioniz\w+|multiply|predat\w+|prefix|preposition|extract|delay|delight|detail""",
    re.VERBOSE,
)
_PLAIN = re.compile("[A-Za-z][a-z]*(?:-[a-z]+)?")
_PAIR = re.compile(r"(?<![\w'’-])([A-Za-z][a-z]+) (?=([a-z]{2,})(?![\w-]))", re.ASCII)
_VERB = re.compile(rf" [a-z]+(?:s|ed) (?:{'|'.join(DETERMINERS)})\b")


def outliers(usage: Usage) -> Iterator[Outlier]:
    # By their letters: each form as it is written, with the numbers of its sentences.
    terms: dict[str, dict[str, list[int]]] = defaultdict(lambda: defaultdict(list))
    for word, numbers in usage.words.items():
        if len(word) > 3 and _PLAIN.fullmatch(word):
            terms[_letters(word)][word] = numbers
    for number, sentence in enumerate(usage.sentences):
        for left, right in _PAIR.findall(sentence):
            is_phrase = right in _LOOSE or left.lower() in _LOOSE
            if not is_phrase and (letters := _letters(left + right)) in terms:
                terms[letters][f"{left} {right}"].append(number)
    for letters, forms in terms.items():
        if len(forms) > 1 and len(set(map(_singular, forms))) > 1:
            by_form: dict[str, list[Use]] = defaultdict(list)
            for form, numbers in forms.items():
                by_form[_singular(form)] += filter(_is_whole, usage.uses(form, numbers))
            if not any(map(_OTHER_MEANINGS.fullmatch, (letters, letters + "s"))):
                yield from _compared(by_form)


def _singular(form: str) -> str:
    return form.lower().removesuffix("s")


def _letters(form: str) -> str:
    return _singular(form).replace("-", "")


def _is_whole(use: Use) -> bool:
    """It returns whether a use is a plain word, and not part of a name, a call or a path."""
    is_name = use.text[0].isupper() and not use.may_be_capitalised
    return not is_name and not use.after.startswith("(") and not use.before.endswith("/")


def _compared(by_form: dict[str, list[Use]]) -> Iterator[Outlier]:
    nouns = {form: sum(map(_is_noun, uses)) for form, uses in by_form.items()}
    for use, best in minority(by_form):
        rivals, joints = by_form[best], set(use.text + best) & set("- ")
        # A hyphen comes and goes with the term's place, unless the document has it in a noun.
        if len(joints) == 2:
            in_noun = _is_noun(use) if "-" in use.text else 3 * nouns[best] >= len(rivals)
            if not (in_noun and nouns[best]):
                continue
        if " " in use.text and _is_clause(use):
            continue
        fix = cased_like(best, use.text) + "s" * use.text.endswith("s")
        yield Outlier(use, fix, rivals[0], len(rivals), is_always_wrong=" " not in joints)


def _is_noun(use: Use) -> bool:
    """It returns whether it is surely a noun, and no modifier as in `command-line tool`."""
    following = word_after(use.after)
    is_followed = following in FUNCTION_WORDS and following not in ("and", "or")
    stands_alone = is_followed or use.after[:1] in ".;:?!)" or _VERB.match(use.after)
    return bool(stands_alone) and word_before(use.before).lower() in DETERMINERS


def _is_clause(use: Use) -> bool:
    """It returns whether its second word is a verb, as in `the data set by the user`."""
    following = word_after(use.after)
    if use.text.endswith("s") and following == "to":
        return True
    return following in ("a", "an", "the", "by", "it", "them", "its")
