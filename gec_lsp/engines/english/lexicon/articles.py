"""Choosing between "a" and "an" by the next word's first sound, where its spelling tells."""

from gec_lsp.core.sounds import article_by_spelling
from gec_lsp.engines.english.edits.alignment import Parsed
from gec_lsp.engines.english.edits.words import space_before
from gec_lsp.engines.english.lexicon.spelling import Dictionary

# No noun phrase starts with these, so an "a" before one is a letter or a variable.
_NOT_AFTER_AN_ARTICLE = frozenset(
    "a also an and are as at each else equal equals if in instead into is it its of off on only"
    " onto or otherwise our out over under unless until up upon".split()
)


def article_for(word: str, dictionary: Dictionary) -> str | None:
    """None for what may be read letter by letter: acronyms, single letters, digits and jargon."""
    lower = word.lower()
    if not (word.isascii() and word[1:].islower() and word.isalpha() and dictionary.knows(word)):
        return None
    if not set(lower) & set("aeiouy"):
        return None
    return article_by_spelling(word)


def other_article(sentence: Parsed, index: int, dictionary: Dictionary) -> str | None:
    """The article to write instead, if the word is an "a" or "an" that the next one contradicts."""
    words, word = sentence.words, sentence.words[index].text
    if word not in ("a", "an", "A", "An") or not space_before(words, index + 1):
        return None
    opens = not any(x.text[0].isalnum() for x in words[:index])
    following = words[index + 1].text
    if (
        sentence.parse.pos(index) != "DET"
        or (word == "A" and not opens)
        or not (opens or space_before(words, index) or words[index - 1].text in "(\"'")
        or following.lower() in _NOT_AFTER_AN_ARTICLE
    ):
        return None
    right = article_for(following, dictionary)
    return word[0] + right[1:] if right and right != word.lower() else None
