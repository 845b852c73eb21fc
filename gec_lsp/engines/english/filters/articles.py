"""An edit writes no "a" or "an" that the next word's sound contradicts, or that it leaves open."""

from gec_lsp.engines.english.edits.candidate import Candidate
from gec_lsp.engines.english.lexicon.articles import article_for, other_article, word_after_article


def allows(edit: Candidate) -> bool:
    source, these = edit.source, edit.change.source
    is_swap = sorted(word.lower() for word in edit.wrong + edit.right) == ["a", "an"]
    if is_swap and len(these) == 1 and these.stop < len(source.words):
        following = source.words[word_after_article(source, these.start)].text
        if len(following) > 1 and not article_for(following, edit.dictionary):
            return False
    return not any(other_article(edit.target, index, edit.dictionary) for index in edit.written)
