"""Rules about marks, as data: a pattern, its fix, and examples that the tests run."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import NamedTuple

from gec_lsp.checking.passes.prose import Found, Prose
from gec_lsp.core.edit import Edit
from gec_lsp.core.languages import Language
from gec_lsp.core.text import HAN, HANZI, STAND_IN, Span
from gec_lsp.prose.passage import Passage

Match = re.Match[str]

# The confidence of a safe fix, and of any other.
SURE, LIKELY = 0.99, 0.9
_LOOKAHEAD = 40  # characters


class Rule(NamedTuple):
    pattern: re.Pattern[str]  # The match is what the fix replaces. All else is in lookarounds.
    fix: str | Callable[[Match], str]  # A template, as for `re.sub`.
    code: str
    message: str  # `{wrong}` and `{right}` are filled in, without their spaces.
    examples: dict[str, str]  # A text and the same after the fixes, which is "" if it is right.
    condition: Callable[[Match], object] = bool  # What a pattern cannot say.
    is_safe: Callable[[Match], object] = bool
    chinese_message: str = ""


def pattern(text: str) -> re.Pattern[str]:
    """It returns it compiled, with `§` for a stand-in and `漢` for any Chinese character."""
    return re.compile(text.replace("§", STAND_IN).replace("漢", HAN))


def never(match: Match) -> bool:
    return False


def before(match: Match) -> str:
    return match.string[: match.start()]


def after(match: Match) -> str:
    return match.string[match.end() :]


def apply_rules(
    prose: Prose, rules: Iterable[Rule], language: Language, only: Sequence[Passage] | None = None
) -> Iterator[Found]:
    """It yields each rule's findings in the sentences of that language, or in `only` some."""
    for sentence, text in _with_lookahead(prose.sentences if only is None else only, language):
        for rule in rules:
            for match in rule.pattern.finditer(text):
                span = Span(*match.span())
                if span.end > len(sentence.text) or not rule.condition(match):
                    continue
                fix = rule.fix(match) if callable(rule.fix) else match.expand(rule.fix)
                is_ours = prose.language_of(sentence) == language
                if is_ours and _is_visible(prose, sentence, span, fix):
                    yield Found(sentence, _edit(rule, match, fix))


def _with_lookahead(
    sentences: Sequence[Passage], language: Language
) -> Iterator[tuple[Passage, str]]:
    """It yields each sentence with the start of the next, if no space lies between the two."""
    following = [*sentences[1:], None]
    for sentence, other in zip(sentences, following, strict=False):
        if bool(HANZI.search(sentence.text)) == (language == "zh"):
            touches = other and other.starts[0] == sentence.ends[-1]
            yield sentence, sentence.text + (other.text[:_LOOKAHEAD] if other and touches else "")


def _is_visible(prose: Prose, sentence: Passage, span: Span, fix: str) -> bool:
    """It returns whether a reader sees the mistake: markup may make a space, or explain one."""
    gaps = [span.start] * fix.startswith(" ") + [span.end] * fix.endswith(" ")
    return (
        prose.is_verbatim(sentence, span)
        and not any(sentence.has_markup_at(gap) for gap in gaps)
        and not prose.follows_address(sentence, span.start)
    )


def _edit(rule: Rule, match: Match, fix: str) -> Edit:
    words = {"wrong": match[0].strip(), "right": fix.strip()}
    english, chinese = rule.message.format(**words), rule.chinese_message.format(**words)
    safe = bool(rule.is_safe(match))
    confidence = SURE if safe else LIKELY
    return Edit(*match.span(), (fix,), rule.code, english, confidence, chinese, safe=safe)
