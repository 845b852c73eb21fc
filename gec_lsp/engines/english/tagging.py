"""Correcting with a tagger: a pass that tags the sentence, and one that reads the result."""

import math
from collections.abc import Mapping, Sequence, Set
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from gec_lsp.core.text import STAND_IN
from gec_lsp.engines.english.edits.alignment import Parsed
from gec_lsp.engines.english.edits.words import Parse, Word, split_words
from gec_lsp.engines.english.evidence import DECODED, PRIOR, ModelScores, log_odds
from gec_lsp.engines.english.filters.guards import is_allowed
from gec_lsp.engines.english.filters.overlaps import resolve_overlaps
from gec_lsp.engines.english.gates import GATE
from gec_lsp.engines.english.lexicon.spelling import Dictionary
from gec_lsp.engines.english.loading import Pack
from gec_lsp.engines.english.propose import tagger
from gec_lsp.engines.english.propose.rules import by_rules
from gec_lsp.engines.english.propose.tagger import Pass
from gec_lsp.engines.english.propose.typos import TYPO
from gec_lsp.engines.english.sentence import Checked, Input, Proposal, Scored, Sentence
from gec_lsp.engines.english.sggec.parsing import Parser
from gec_lsp.engines.english.sggec.subwords import PLACEHOLDER, Reading
from gec_lsp.engines.english.tagger.choices import Chooser, chances_wrong
from gec_lsp.engines.english.tagger.interface import Tagged, TagRequest
from gec_lsp.engines.english.tagger.subwords import WordSubwords
from gec_lsp.engines.english.tagger.tags import corrected
from gec_lsp.engines.english.tagger_ensemble import (
    Member,
    average_chances,
    t5_member,
    tagger_member,
)

# The rules and guards that a tagger does better without. `evaluate --only guards` measures each.
OFF = frozenset({"stand-ins", "capitals", "pronouns"})
# The rules cover what a tagger has seldom met, so it may speak for their edits but not against
# them. Of typos and doubled words it has met many.
_RULE_MIN_CHANCE = 0.5
# The log-odds from which a rule gives way to the tagger's own edit of the same words.
_OVERRIDES_RULES = 1.0


class _TaggedSentence(NamedTuple):
    sentence: Sentence
    reading: Reading
    tagged: Tagged


class TagCorrector:
    off = OFF

    def __init__(
        self, packs: Sequence[Pack], beam: int, parser: Parser | None, dictionary: Dictionary
    ) -> None:
        """The first pack is the main one. The others score its edits."""
        main, *others = packs
        self.model, self._subwords = main.load_tagger(), WordSubwords(main.tokenizer)
        self._parser, self._dictionary = parser, dictionary
        self._chooser = Chooser(main.sizes, self._subwords, dictionary, beam)

        def member(other: Pack) -> Member:
            if not other.sizes.tagger:
                return t5_member(other)
            alone = TagCorrector([other], beam, parser, dictionary)
            return tagger_member(lambda asked: alone.check([asked], {})[0].found)

        self._members = [*map(member, others)]

    def parse(self, words: Sequence[Word]) -> Parsed:
        reading = self._subwords.read_words(words)
        return Parsed(reading.words, self._parses([reading])[0])

    def check(
        self, asked: Sequence[Input], gates: Mapping[str, float], off: Set[str] | None = None
    ) -> list[Checked]:
        readings = [self._subwords.read_words(x.words, x.stand_ins) for x in asked]
        sentences = [self._unparsed(*pair, off) for pair in zip(asked, readings, strict=True)]
        least = [0.0 if self._bypasses_gate(x) else gates.get(GATE, 0.0) for x in sentences]
        suspects = {
            row: _TaggedSentence(self._read(sentences[row], readings[row], x), readings[row], x)
            for row, x in enumerate(self._tag(readings, least))
            if x
        }
        passes = dict(zip(suspects, self._passes([*suspects.values()]), strict=True))
        results = [Checked(x, (), 0.0) for x in sentences]
        for row, suspect in suspects.items():
            ruled = by_rules(suspect.sentence)
            proposed = tagger.propose(suspect.sentence, passes[row], is_allowed)
            found = self._resolved(suspect, proposed, ruled)
            average_chances(asked[row], found, self._members)
            results[row] = Checked(
                suspect.sentence, found, 1 if ruled else suspect.tagged.suspicion
            )
        return results

    def _unparsed(self, asked: Input, reading: Reading, off: Set[str] | None) -> Sentence:
        """It returns the sentence with a dummy parse, in which a rule may fire on any word."""
        count = len(asked.words)
        parse = Parse(("DET DT",) * count, (0,) * count, ("dep",) * count)
        source, off = _parsed(reading, parse), self.off if off is None else off
        return Sentence(asked.text, asked.words, source, [], self._dictionary, off)

    def _bypasses_gate(self, unparsed: Sentence) -> bool:
        """It returns whether a rule may fire, or only the parse tells a first word from a name."""
        opener = unparsed.words[0].text
        return bool(by_rules(replace(unparsed, fired=set())) or self._dictionary.respell(opener))

    def _read(self, unparsed: Sentence, reading: Reading, tagged: Tagged) -> Sentence:
        suspicions = np.maximum(tagged.words[:, 0], tagged.gaps[:, 0]).tolist()
        return replace(unparsed, source=_parsed(reading, tagged.parse), suspicions=suspicions)

    def _tag(self, readings: Sequence[Reading], gates: Sequence[float]) -> list[Tagged | None]:
        if not readings:
            return []
        trees = self._parses(readings) if self._parser else [None] * len(readings)
        return self.model.tag(list(map(TagRequest, readings, gates, trees)))

    def _parses(self, readings: Sequence[Reading]) -> list[Parse]:
        if self._parser:
            return self._parser([_shown(x) for x in readings])
        return self.model.parse(readings) if readings else []

    def _passes(self, suspects: Sequence[_TaggedSentence]) -> list[list[Pass]]:
        """It returns none for a sentence that is left alone, and two if the first exposed more."""
        passes: list[list[Pass]] = [[] for _ in suspects]
        current = {row: (x.reading, x.tagged) for row, x in enumerate(suspects)}
        first = self._corrections(current, passes)
        again = dict(zip(first, self._tag([*first.values()], [0.0] * len(first)), strict=True))
        current = {row: (first[row], x) for row, x in again.items() if x}
        for row, (reading, tagged) in current.items():
            residue = np.maximum(tagged.words[:, 0], tagged.gaps[:, 0]).tolist()
            target = _parsed(reading, tagged.parse)
            passes[row][0] = passes[row][0]._replace(target=target, residue=residue)
        second = self._corrections(current, passes)
        for (row, x), parse in zip(second.items(), self._parses([*second.values()]), strict=True):
            passes[row][1] = passes[row][1]._replace(target=_parsed(x, parse))
        return passes

    def _corrections(
        self, current: Mapping[int, tuple[Reading, Tagged]], passes: Sequence[list[Pass]]
    ) -> dict[int, Reading]:
        """It adds a pass for each sentence that its tags change, and returns what those become."""
        changed = {}
        for row, (reading, tagged) in current.items():
            choices = tagger.above_threshold(self._chooser.choices(reading, tagged), passes[row])
            tags = {slot: tag for choice in choices for slot, tag in choice.tags().items()}
            text = corrected(reading.words, tags, self._dictionary) if tags else reading.text
            keeps_stand_ins = text.count(STAND_IN) == reading.text.count(STAND_IN)
            if text.strip() and text != reading.text and keeps_stand_ins:
                changed[row] = self._subwords.read_words(split_words(text), reading.stand_ins)
                passes[row].append(Pass(choices, _parsed(reading, tagged.parse)))
        return changed

    def _resolved(
        self, suspect: _TaggedSentence, proposed: Sequence[Proposal], ruled: Sequence[Proposal]
    ) -> list[Scored]:
        """It returns the edits that do not overlap. A tag beats a less sure guess at a spelling."""
        tagged = {x.span: self._score(suspect, x) for x in proposed}
        contenders = [
            x
            for x, judgement in tagged.values()
            if judgement.evidence[PRIOR] >= _OVERRIDES_RULES
            or not any(x.span.overlaps(rule.span) and not rule.is_guess for rule in ruled)
        ]
        found = [
            self._score(suspect, x) for x in resolve_overlaps(suspect.sentence, contenders, ruled)
        ]
        for place, (proposal, judgement) in enumerate(found):
            own = tagged.get(proposal.span) if TYPO in judgement.evidence else None
            evidence = own.judgement.evidence if own else {}
            if own and not evidence[DECODED] and evidence[PRIOR] > judgement.evidence[PRIOR]:
                found[place] = own
        return found

    def _score(self, suspect: _TaggedSentence, proposal: Proposal) -> Scored:
        """It returns the proposal scored by the tagger's chances of a mistake and of spellings."""
        # Of a word that is written twice, either may be the one to go.
        start = proposal.words.start - len(proposal.words) * (proposal.options == ("",))
        wrong = chances_wrong(suspect.tagged.words)[start : proposal.words.stop].tolist() or [0.0]
        knows_best = proposal.code == "R:SPELL" or proposal.options == ("",)
        chance = min(max(*wrong, 1e-6 if knows_best else _RULE_MIN_CHANCE), 1 - 1e-6)
        scores = [0.0] * len(proposal.options)
        if proposal.code == "R:SPELL":
            scores = self._chooser.log_chances(*suspect[1:], proposal.words, proposal.options)
        options = [math.log(chance) + x for x in scores]
        model = ModelScores(options, math.log1p(-chance), log_odds(chance))
        return Scored(proposal, proposal.judge(proposal, model))


def _shown(reading: Reading) -> list[Word]:
    return [x._replace(text=PLACEHOLDER) if x.text == STAND_IN else x for x in reading.words]


def _parsed(reading: Reading, parse: Parse) -> Parsed:
    return Parsed(_shown(reading), parse)
