"""One word in two spellings: `colour` and `color`, 账号 and 帐号."""

import re
from collections import defaultdict
from collections.abc import Iterator

from gec_lsp.checking.passes.usage import Outlier, Usage, Use, minority
from gec_lsp.checking.passes.words import cuts_a_word, word_before, word_list
from gec_lsp.core.text import HANZI

_BEFORE_VERB = frozenset("to we you they it i not can may must will who".split())
# Each has a stem, the part that differs, and an ending. A guess needs no dictionary, since it
# counts only if the document has the stem with both parts.
_DIALECTS = re.compile(
    r"""
    (\w*?(?:arb|ard|arm|behavi|cand|clam|col|demean|endeav|fav|ferv|flav|harb|hon|hum|lab|neighb|od
      |parl|rig|rum|savi|sav|splend|tum|val|vap|vig))(our|or)
      (s|ed|ing|ings|al|ally|able|ably|ful|less|ite|ites|hood|hoods|)
  | (?!analyses|paralyses)(\w{3,}[iy])(s|z)(e|es|ed|ing|er|ers|able|ation|ations|ational)
  | (\w*?(?:cent|fib|lit|calib|theat|somb|spect|meag|(?:kilo|centi|milli|micro|nano)met))(re|er)(s|)
  | (\w*?cent)(r|er)(ed|ing)
  | (\w*?(?:cancel|channel|counsel|dial|equal|fuel|funnel|label|level|marshal|model|signal|total
      |travel|tunnel))(l|)(ed|ing|er|ers)
  | (enrol|fulfil)(l|)(s|ment|ments|)
  | (acknowledg|judg)(e|)(ment|ments)
  | (catalog)(ue|)(s|)
  | (defen|licen|offen|preten)(c|s)(e|es)
  | (gr)(e|a)(y|ys|yed|yscale) | (art)(e|i)(fact|facts) | (s)(c|k)(eptic\w*)
  | (sul)(ph|f)(ur|ate|ide)
  | (ag)(e|)(ing) | (alumin)(i|)(um) | (mo)(u|)(ld|lds|lded) | (adapt|advis)(e|o)(r|rs)
  | (an|encyclop|h|leuk|orthop|p)(ae|e)(sthe\w+|dia|moglobin|mia|dic|diatric\w*)
    """,
    re.VERBOSE,
)


def dialects(usage: Usage) -> Iterator[Outlier]:
    """It yields the uses of a stem's rarer spelling. `colours` and `coloured` count together."""
    stems: dict[str, dict[str, list[str]]] = defaultdict(lambda: defaultdict(list))
    for word in usage.words:
        if word[1:].islower() and (match := _DIALECTS.fullmatch(word.lower())):
            stem, part, _ = (x for x in match.groups() if x is not None)
            stems[stem]["re" if part == "r" else part].append(word)
    for stem, parts in (x for x in stems.items() if len(x[1]) > 1):
        by_part = {
            part: [x for word in words for x in usage.uses(word) if _is_a_choice(x)]
            for part, words in parts.items()
        }
        for use, part in minority(by_part):
            match = _DIALECTS.fullmatch(use.text.lower())
            assert match and match.lastindex
            ending = match[match.lastindex]
            new = "r" if part == "re" and ending in ("ed", "ing") else part
            fix, rivals = use.text[: len(stem)] + new + ending, by_part[part]
            yield Outlier(use, fix, rivals[0], len(rivals))


def _is_a_choice(use: Use) -> bool:
    """It returns False for a name, and for the verb `license`, which both dialects share."""
    if use.text.lower().startswith("licens") and word_before(use.before).lower() in _BEFORE_VERB:
        return False
    return use.text[0].islower() or use.may_be_capitalised


def chinese(usage: Usage) -> Iterator[Outlier]:
    texts = [(number, x) for number, x in enumerate(usage.sentences) if HANZI.search(x)]
    whole = "\n".join(text for _, text in texts)
    for group in word_list("variants") if texts else ():
        if len(forms := [x for x in group.split("/") if x in whole]) > 1:
            found = {x: usage.uses(x, [n for n, text in texts if x in text]) for x in forms}
            by_form = {
                form: [x for x in uses if not cuts_a_word(x.sentence, x.span)]
                for form, uses in found.items()
            }
            for use, best in minority(by_form):
                yield Outlier(use, best, by_form[best][0], len(by_form[best]))
