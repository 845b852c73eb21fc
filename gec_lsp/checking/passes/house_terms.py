"""Finding a project's house terms in sentences. No model is needed."""

import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from functools import lru_cache

from gec_lsp.checking.passes.prose import Found, Prose
from gec_lsp.checking.passes.words import cuts_a_word
from gec_lsp.config.dictionary import respells_accepted
from gec_lsp.config.house_terms import GROUP, Term
from gec_lsp.core.edit import Edit
from gec_lsp.core.patterns import compiled, escape, pattern_set, time_limit
from gec_lsp.core.sounds import article_by_spelling
from gec_lsp.core.text import HAN, HANZI, STAND_IN, Span
from gec_lsp.prose.escaping import escaped

# Two of these in a row are in one word. Chinese has no spaces, so there a segmenter tells.
_INSIDE_A_WORD = re.compile(rf"(?:(?!{HAN})[\w\u0300-\u036f]){{2}}")
_ARTICLE = re.compile(r"(?:(?<![\w'’.-])an?|^An?) $")

# In English, and in Chinese.
_CHANGE = ("This project writes ‘{right}’, not ‘{wrong}’.", "本项目用“{right}”，不用“{wrong}”。")
_AVOID = ("This project avoids ‘{wrong}’.", "本项目不用“{wrong}”。")


def finds(prose: Prose) -> Iterator[Found]:
    """It yields the later terms first, so that one overrides an earlier one of the same words."""
    if not (terms := prose.settings.terms):
        return
    patterns, occurring = _compiled(terms)
    check_time = time_limit("terms", sum(len(x.text) for x in prose.sentences))
    for sentence in prose.sentences:
        check_time()
        format = sentence.part.format if sentence.part else prose.format
        for index in sorted(occurring(sentence.text), reverse=True):
            for match in compiled(patterns[index]).finditer(sentence.text):
                check_time()
                if edit := _edit(terms[index], match, format):
                    yield Found(sentence, edit)


def vetoes(prose: Prose, sentence: str, edit: Edit) -> bool:
    """It returns whether a model's edit respells a term's replacement, and so would undo it."""
    return respells_accepted(edit, sentence, prose.replacements)


@lru_cache(maxsize=8)
def _compiled(terms: tuple[Term, ...]) -> tuple[list[str], Callable[[str], Iterable[int]]]:
    patterns = [x.pattern or _pattern_of(x.word) for x in terms]
    return patterns, pattern_set(patterns)


def _pattern_of(word: str) -> str:
    """It returns a word's pattern. A word with no capitals matches in any case."""
    parts = map(escape, re.split("['’]", word))
    return "(?i)" * (word == word.lower()) + "['’]".join(parts)


def _edit(term: Term, match: re.Match[str], format: str) -> Edit | None:
    sentence, span, wrong = match.string, Span(*match.span()), match[0]
    if not wrong.strip() or STAND_IN in wrong or _lies_in(sentence, span, term.exceptions):
        return None
    if term.word and any(x > 0 and _INSIDE_A_WORD.match(sentence, x - 1) for x in span):
        return None
    if term.word and HANZI.search(wrong) and cuts_a_word(sentence, span):
        return None
    fixes = tuple(
        _cased(_expanded(x, match) if term.pattern else x, match) for x in term.replacements
    )
    # It is right already, alone or as a part of its replacement, as `VS` is in `VS Code`.
    if wrong in fixes or _lies_in(sentence, span, [x for x in fixes if len(x) > len(wrong)]):
        return None
    if span.start == 0 and fixes and wrong == _capitalised(fixes[0]):
        return None  # A sentence starts with a capital.
    english, chinese = (
        term.message or x.format(wrong=wrong.strip(), right=fixes and fixes[0].strip())
        for x in (_CHANGE if any(fixes) else _AVOID)
    )
    fixes = tuple(escaped(fix, format) for fix in fixes)
    edit = Edit(*span, fixes, term.code, english, 1.0, chinese if HANZI.search(sentence) else "")
    edit = replace(edit, safe=len(fixes) == 1)  # Among several, the writer has to choose.
    return _removal(sentence, edit) if fixes == ("",) else _with_article(sentence, edit)


def _lies_in(sentence: str, span: Span, phrases: Iterable[str]) -> bool:
    def plain(text: str) -> str:
        return text.lower().replace("’", "'")

    return any(
        plain(x) in plain(sentence[max(0, span.end - len(x)) : span.start + len(x)])
        for x in phrases
    )


def _expanded(replacement: str, match: re.Match[str]) -> str:
    # Not `match.expand`, which garbles all but ASCII.
    return GROUP.sub(lambda x: (match[int(x[1])] or "") if x[1] else "$", replacement)


def _cased(fix: str, match: re.Match[str]) -> str:
    """It returns the fix with the capitals of the text, unless the term is about those."""
    wrong = match[0]
    if fix.lower() == wrong.lower() or not match.re.fullmatch(wrong.lower()):
        return fix
    if len(wrong) > 1 and wrong.isupper() and match.string.isupper():
        return fix.upper()
    first = fix.partition(" ")[0]
    # An acronym's capitals are its own, and do not pass to the words that spell it out.
    capital = wrong[0].isupper() and (match.start() == 0 or not wrong.isupper())
    return _capitalised(fix) if capital and first.islower() else fix


def _capitalised(text: str) -> str:
    return text[:1].upper() + text[1:]


def _removal(sentence: str, edit: Edit) -> Edit:
    """It returns a deletion that takes a space, and hands on its capital or article."""
    start, end = edit.start, edit.end
    following = re.match(r",? (\w+)" if start == 0 else r" (\w+)", sentence[end:])
    if not following:
        spaced = sentence[start - 1 : start] == " " and not sentence[end : end + 1].isalnum()
        return replace(edit, start=start - spaced)
    word, start_of_word = following[1], end + following.start(1)
    if start == 0 and sentence[0].isupper() and word.islower():
        return replace(edit, end=start_of_word + len(word), replacements=(_capitalised(word),))
    wide = replace(edit, end=start_of_word + len(word), replacements=(word,))
    if (fixed := _with_article(sentence, wide)) != wide:
        return fixed
    # A pattern may have taken the space before the words already.
    opens = not sentence[start - 1 : start].isalnum()
    return replace(edit, end=start_of_word) if opens else edit


def _with_article(sentence: str, edit: Edit) -> Edit:
    """It returns the edit, widened if "a" must become "an" or back, as in "an allowlist"."""
    if not (before := _ARTICLE.search(sentence, max(0, edit.start - 3), edit.start)):
        return edit
    old = before[0].rstrip()
    new = [old[0] + (_article(fix) or old)[1:] for fix in edit.replacements]
    if set(new) <= {old}:
        return edit
    fixes = tuple(f"{x} {fix}" for x, fix in zip(new, edit.replacements, strict=True))
    return replace(edit, start=before.start(), replacements=fixes)


def _article(words: str) -> str | None:
    if not re.match(r"[A-Z](?![a-z])", words):
        return article_by_spelling(words)
    # These letters' names start with a vowel, but an acronym may be read as a word: "a NAT".
    return None if words[0] in "FHLMNRSX" else "an" if words[0] in "AEIO" else "a"
