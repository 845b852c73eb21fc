"""One sentence while it is being checked: which edits are proposed, and what speaks for each."""

from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from gec_lsp.core.edit import Edit
from gec_lsp.core.text import Span, replace
from gec_lsp.engines.english.edits.alignment import Parsed, align
from gec_lsp.engines.english.edits.classifier import classify, classify_unknown
from gec_lsp.engines.english.edits.merger import merge
from gec_lsp.engines.english.edits.words import Word, space_before
from gec_lsp.engines.english.evidence import (
    Evidence,
    confidence,
    evidence,
    logistic,
    sound_evidence,
    spelling_evidence,
)
from gec_lsp.engines.english.explain.agreement import verb_at_odds
from gec_lsp.engines.english.explain.governors import Governor, Governors, by_sound
from gec_lsp.engines.english.explain.reasons import governed_reason, reason
from gec_lsp.engines.english.filters import guards
from gec_lsp.engines.english.lexicon.articles import other_article
from gec_lsp.engines.english.lexicon.dialects import ACCEPTED
from gec_lsp.engines.english.lexicon.spelling import SHORTEST, Dictionary, distance
from gec_lsp.engines.english.sggec.decoding import Decoder, Decoding, compare
from gec_lsp.engines.english.sggec.subwords import Subwords, plain_marks

# A spelling is offered as an alternative if its log-probability is this close to the best one's.
_ALTERNATIVE = 3.0


class Weighed(NamedTuple):
    span: Span
    replacements: list[str]
    code: str
    evidence: Evidence
    governor: Governor | None = None


class _Proposal(NamedTuple):
    words: range
    span: Span
    replacement: str
    code: str
    governor: Governor | None = None


class Sentence:
    """`source` is the text as the model sees it, and `suspicion` the detection head's scores."""

    def __init__(
        self,
        text: str,
        words: list[Word],
        source: Parsed,
        suspicion: list[float],
        subwords: Subwords,
        dictionary: Dictionary,
    ) -> None:
        self.text, self.decoder = text, Decoder()
        self._words, self._source, self._suspicion = words, source, suspicion
        self._subwords, self._dictionary = subwords, dictionary
        # The words that the model does not see as they are.
        self._hidden = {
            i for i, x in enumerate(words) if plain_marks(x.text) != source.words[i].text
        }
        self._unknown = [range(i, i + 1) for i in range(len(words)) if self._is_unknown(i)]
        self._articles = [
            _Proposal(range(index, index + 1), word.span, new, "R:DET", by_sound(index, new))
            for index, word in enumerate(words)
            if (new := other_article(source, index, dictionary))
        ]

    @property
    def suspicion(self) -> float:
        """The chance that its most suspect word is wrong, or 1 if a rule has found something."""
        return 1.0 if self._unknown or self._articles else logistic(max(self._suspicion))

    def weigh(self, target: Parsed | None) -> Decoding[list[Weighed]]:
        """The edits, in order. `target` is the model's correction, if it made one."""
        proposals = list(self._proposals(target)) if target else []
        proposals += [x for x in self._articles if not any(_disturbs(y, x) for y in proposals)]
        proposals.sort(key=lambda proposal: proposal.span)
        found = []
        # From the end backwards, so that each comparison finds its prefix still in the cache.
        for proposal in reversed(proposals):
            if proposal.words not in self._unknown:
                found.append((yield from self._weigh(proposal, proposals)))
        for word in reversed(self._unknown):
            found += yield from self._spell(word, proposals)
        return sorted(found, key=lambda weighed: weighed.span)

    def edit(self, weighed: Weighed, weights: Mapping[str, float]) -> Edit:
        span, replacements, code, found, governor = weighed
        if "’" in self.text:
            replacements = [replacement.replace("'", "’") for replacement in replacements]
        wrong, right = span.of(self.text), replacements[0]
        message, named = reason(code, wrong, right), Span(0, 0)
        if governor and (written := self._written(governor.words)):
            message = governed_reason(governor.role, written.of(self.text), wrong, right)
            named = written
        return Edit(
            *span,
            tuple(replacements),
            code,
            message,
            confidence(found, weights),
            governor_start=named.start,
            governor_end=named.end,
        )

    def in_one_dialect(self) -> Iterator[tuple[Span, str, str]]:
        """Each word that a dialect spells otherwise: its span, that dialect, and that spelling."""
        for index, word in enumerate(self._words):
            # A capital may belong to a name, as in "Labor Day".
            if word.text.islower() or (not index and word.text.istitle()):
                respelt = self._dictionary.respell(word.text)
                if respelt and not guards.is_name(self._source, index, self._dictionary):
                    yield word.span, *respelt

    def _proposals(self, target: Parsed) -> Iterator[_Proposal]:
        source = self._source
        changes = align(source, target)
        governors = Governors(source, target, changes, self._dictionary)
        for change in merge(changes, source, target):
            code = classify(change, source, target)
            if guards.is_allowed(change, code, source, target, self._hidden, self._dictionary):
                span, replacement = change.in_text(self._words, target)
                yield _Proposal(change.source, span, replacement, code, governors.of(change, code))

    def _written(self, indices: range) -> Span | None:
        """The words with all that is joined to them, as in "can't", unless some of it is hidden."""
        words, (first, stop) = self._source.words, (indices.start, indices.stop)

        def joined(index: int) -> bool:
            if not 0 < index < len(words) or space_before(words, index):
                return False
            return all(x.text == "-" or x.text[-1].isalnum() for x in words[index - 1 : index + 1])

        while joined(first):
            first -= 1
        while joined(stop):
            stop += 1
        if self._hidden.intersection(range(first, stop)):
            return None
        return Span(self._words[first].start, self._words[stop - 1].end)

    def _is_unknown(self, index: int) -> bool:
        words, word = self._words, self._words[index].text
        if not (word.isascii() and word.isalpha()) or self._dictionary.knows(word):
            return False
        following = words[index + 1].text if index + 1 < len(words) else ""
        # Half of a hyphenated word, or the "wo" of "won't", need not be a word itself.
        attached = (index and words[index - 1].text == "-" and not space_before(words, index)) or (
            plain_marks(following) in ("-", "n't") and not space_before(words, index + 1)
        )
        return (
            len(word) >= SHORTEST
            and not attached
            and word.lower() not in ACCEPTED
            and not self._dictionary.is_jargon(word)
            and not guards.is_name(self._source, index, self._dictionary)
        )

    def _scores(
        self, proposals: Sequence[_Proposal], at: _Proposal, options: Sequence[str]
    ) -> Decoding[list[float]]:
        """The log-probability of each option in place of one proposal, with the others made."""
        texts = (
            replace(self.text, [(x.span, option if x is at else x.replacement) for x in proposals])
            for option in options
        )
        return compare(self.decoder, [self._subwords.read(text).tokens for text in texts])

    def _mended(self, proposal: _Proposal, proposals: Sequence[_Proposal]) -> list[int]:
        """The detection head blames a disagreement on the verb, also where the noun is mended."""
        words = proposal.words
        if proposal.code == "R:NOUN:NUM":
            verb = verb_at_odds(self._source, words.start)
            if verb is not None and not any(verb in other.words for other in proposals):
                return [*words, verb]
        return [*words] or [words.start]

    def _weigh(self, proposal: _Proposal, proposals: Sequence[_Proposal]) -> Decoding[Weighed]:
        _, span, replacement, code, governor = proposal
        scores = yield from self._scores(proposals, proposal, [replacement, span.of(self.text)])
        suspicion = max(self._suspicion[index] for index in self._mended(proposal, proposals))
        judge = sound_evidence if proposal in self._articles else evidence
        found = judge(code, scores[0], scores[1], suspicion)
        return Weighed(span, [replacement], code, found, governor)

    def _spell(self, indices: range, proposals: Sequence[_Proposal]) -> Decoding[list[Weighed]]:
        """The dictionary proposes, as may the model, and the model chooses in context."""
        word = self._words[indices[0]]
        own = [x for x in proposals if indices[0] in x.words]
        if any(x.words != indices for x in own):
            return []  # A longer edit mends it.
        if any(x.span != word.span for x in own):
            return [(yield from self._weigh(own[0], proposals))]
        options = [*(x.replacement for x in own), *self._dictionary.candidates(word.text)]
        options = list(dict.fromkeys(options))
        if not options:
            return []
        slot = _Proposal(indices, word.span, word.text, "R:SPELL")
        context = [slot, *(other for other in proposals if other not in own)]
        *scores, without = yield from self._scores(context, slot, [*options, word.text])
        ranked = sorted(zip(scores, options, strict=True), reverse=True)
        (best, choice), runner_up = ranked[0], max([without, *(score for score, _ in ranked[1:])])
        found = spelling_evidence(
            word.text,
            distance(word.text, choice),
            max(1, len(self._subwords.read(choice).tokens) - 1),
            best,
            runner_up,
            without,
            self._suspicion[indices[0]],
        )
        offered = [option for score, option in ranked if score > best - _ALTERNATIVE]
        return [Weighed(word.span, offered, classify_unknown(word.text, choice), found)]


def _disturbs(proposal: _Proposal, article: _Proposal) -> bool:
    """Whether it changes the article itself, or which word comes after it."""
    return article.words.start in proposal.words or proposal.words.start == article.words.stop
