"""Beam search, ensembles and re-ranking."""

import itertools
import json
import math
import shutil
from dataclasses import replace

import numpy as np
import pytest

from gec_lsp.checking.workers import CachedWorker
from gec_lsp.config.settings import Settings
from gec_lsp.core.errors import CheckError
from gec_lsp.core.search import GREEDY, Search
from gec_lsp.engines.english.engine import English
from gec_lsp.engines.english.loading import Pack
from gec_lsp.engines.english.sggec.beam import PRUNING_MARGIN, Beam, Hypothesis, rerank
from gec_lsp.engines.english.sggec.decoding import Decoder, greedy, run_batched, run_generators
from gec_lsp.engines.english.sggec.ensemble import Ensemble
from gec_lsp.engines.english.sggec.interface import Batch, Step
from gec_lsp.engines.english.sggec.subwords import END, Subwords
from gec_lsp.packs.base import TOKENIZER
from gec_lsp.packs.manifest import MANIFEST, checksum, find_pack, read_manifest, write_manifest
from gec_lsp.worker.client import Worker
from tests.support.common import run
from tests.support.runtimes import TEXTS, TinyPack, silent

LONGEST = 5


def model(chances):
    """From a function that gives the distribution after a prefix. `passes` notes each pass."""
    passes = []

    def distributions(asked):
        passes.append(asked)
        for _, (output, start) in asked:
            yield np.array([chances(tuple(output[:n])) for n in range(start, len(output))])

    return Batch([], [], None, distributions), passes


def random_chances(seed):
    """Over END and three words. An output ends by `LONGEST` tokens."""

    def chances(prefix):
        weights = np.random.default_rng([seed, *prefix, 9]).dirichlet([0.2, 1, 1, 1])
        return [0, *weights] if len(prefix) < LONGEST - 1 else [0, 1, 0, 0, 0]

    return chances


def wanting(outputs, vocabulary=10):
    """It gives each of the outputs its chance."""

    def chances(prefix):
        found = np.full(vocabulary, 1e-9)
        for output, chance in outputs.items():
            if output[: len(prefix)] == prefix != output:
                found[output[len(prefix)]] += chance
        return found / found.sum()

    return chances


def search(batches, source, width, reranked=True):
    searching = Beam(Decoder(), source).search(width, reranked)
    return run_generators(lambda steps: Ensemble(batches).choices(steps, width), {0: searching})[0]


def test_a_beam_of_one_is_greedy_and_a_wide_one_finds_the_best_of_all_outputs():
    words = (x for n in range(LONGEST) for x in itertools.product([2, 3, 4], repeat=n))
    outputs, source, beaten = [(*x, END) for x in words], [2, 3, 4, END], 0
    for seed in range(20):
        batch, _ = model(chances := random_chances(seed))
        scores = {
            x: sum(math.log(max(chances(x[:n])[token], 1e-300)) for n, token in enumerate(x))
            for x in outputs
        }
        ranked = sorted(outputs, key=scores.get, reverse=True)
        alone = batch._replace(advance=Ensemble([batch]).advance)
        first = tuple(run_batched(alone, {0: greedy(Decoder(), source)})[0])
        assert [x.tokens for x in search([batch], source, 1)] == [first]
        wide = search([batch], source, len(outputs))
        near = [x for x in ranked if scores[x] >= scores[ranked[0]] - PRUNING_MARGIN]
        assert [(x.tokens, x.score) for x in wide] == [(x, pytest.approx(scores[x])) for x in near]
        assert search([batch], source, len(outputs), reranked=False)[0].tokens == ranked[0]
        narrow = search([batch], source, 2)
        assert len(narrow) <= 2 and scores[narrow[0].tokens] >= scores[first]
        beaten += ranked[0] != first
    assert beaten > 5


def test_a_sentence_that_is_probably_right_takes_one_pass_and_a_runaway_gives_nothing():
    source = (2, 3, 4, END)
    batch, passes = model(wanting({source: 0.6, (2, 5, 4, END): 0.4}))
    assert [x.tokens for x in search([batch], source, 5, reranked=False)] == [source]
    assert len(passes) == 1
    assert len(search([batch], source, 5, reranked=True)) == 2
    assert search([model(lambda prefix: [0, 0, 0.5, 0.5, 0])[0]], source, 5) == []


def test_an_ensemble_averages_whole_distributions():
    """Each model's second choice is the best of their mean."""
    batches = [model(wanting({(own, END): 0.6, (4, END): 0.4}))[0] for own in (2, 3)]
    [best] = search(batches, [2, END], 1)
    assert (best.tokens, math.exp(best.score)) == ((4, END), pytest.approx(0.4))


@pytest.mark.parametrize(
    ("doubts", "winner"), [([0.9], 1), ([0.55], 0), ([0.55, 0.55, 0.55], 0), ([0.3, 0.99], 1)]
)
def test_reranking_overturns_the_choice_if_the_other_direction_is_surer(doubts, winner):
    listed = [Hypothesis(math.log(0.6), (2, 3, END)), Hypothesis(math.log(0.4), (2, 4, END))]
    judges = [Ensemble([model(wanting({(3, 2, END): 1 - x, (4, 2, END): x}))[0]]) for x in doubts]
    [ranked] = rerank([listed], judges)
    assert [x.tokens for x in ranked] == [listed[winner].tokens, listed[1 - winner].tokens]


@pytest.mark.parametrize("runtime", ["onnx", "torch"])
def test_outputs_that_share_a_pass_get_what_each_would_alone(tiny, tmp_path, monkeypatch, runtime):
    monkeypatch.setattr("gec_lsp.engines.english.sggec.torch_runtime._POSITIONS", 50)
    monkeypatch.setattr("gec_lsp.engines.english.sggec.branches._CACHED", 40)
    pack = TinyPack(tiny, tmp_path / "pack")
    batch = (pack.on_onnx() if runtime == "onnx" else pack.on_torch("cpu")).read(pack.readings)
    rng, expected, found = np.random.default_rng(0), [], []

    def step():
        output = rng.integers(5, 7, rng.integers(1, 12)).tolist()
        return Step(output, int(rng.integers(len(output))))

    for _ in range(6):
        steps = {row: [step() for _ in range(rng.integers(1, 11))] for row in (2, 0)}
        for row, answers in zip(steps, Ensemble([batch, batch]).choices(steps, 3), strict=True):
            for x, choices in zip(steps[row], answers, strict=True):
                expected += [y[1:3] for y in batch.advance({row: x})[0]]
                own = x.output[x.start :]
                found += [(max(y.values()), y[z]) for y, z in zip(choices, own, strict=True)]
    assert np.abs(np.log(found) - np.log(expected)).mean() < 0.005


@pytest.fixture
def scripted(tiny, tmp_path, monkeypatch):
    """An engine whose packs give these corrections these chances."""
    pack, subwords = TinyPack(tiny, tmp_path / "pack"), Subwords(tiny[0] / TOKENIZER)
    backward = TinyPack(tiny, tmp_path / "backward", right_to_left=True)

    class Scripted:
        def __init__(self, texts, direction=1):
            outputs = {
                (*subwords.read(text).tokens[:-1][::direction], END): x for text, x in texts.items()
            }
            self.distributions = model(wanting(outputs, tiny[2]["vocabulary"]))[0].distributions

        def read(self, readings, parses=None):
            batch = pack.on_onnx().read(readings)._replace(distributions=self.distributions)
            return batch._replace(advance=Ensemble([batch]).advance)

    def fixes(text, beam, writers, rerankers=()):
        models = iter([*map(Scripted, writers), *(Scripted(x, -1) for x in rerankers)])
        monkeypatch.setattr(Pack, "load_t5", lambda _: next(models))
        others = (str(pack.folder),) * (len(writers) - 1), (str(backward.folder),) * len(rerankers)
        engine = English(pack.folder, silent, search=Search(beam, *others))
        return [x.replacements for x in engine.correct_all(["Nothing", text])[1]]

    return fixes


def test_the_edits_are_the_winners_and_a_runner_up_adds_a_fix(scripted):
    text, on, at = "We sat of it.", "We sat on it.", "We sat at it."
    chances = {on: 0.3, at: 0.35, text: 0.1, "We sat by it.": 0.05, "We sat in them.": 0.2}
    assert scripted(text, 1, [chances]) == [("on",)]
    assert scripted(text, 5, [chances]) == [("at", "on")]
    assert scripted(text, 1, [chances, {at: 1}]) == [("at",)]
    assert scripted(text, 5, [chances], [{on: 0.6, at: 0.3, text: 0.1}]) == [("on", "at")]
    assert scripted(text, 5, [chances], [{text: 0.9, at: 0.1}]) == []
    assert scripted(text, 5, [{text: 0.6, on: 0.4}], [{on: 0.9, text: 0.1}]) == [("on",)]


def test_the_shipped_pack_twice_is_that_pack_and_a_beam_offers_more_fixes():
    texts = [
        "We keep three file in a old folder.",
        "Nothing is wrong here.",
        "The car was repair yesterday.",
    ]
    alone, twice, beam = (
        English(find_pack("learner"), silent, search=x).correct_all(texts)
        for x in (GREEDY, Search(ensemble=("learner",)), Search(5))
    )
    alone, twice, beam = ([edit for edits in x for edit in edits] for x in (alone, twice, beam))
    assert len(alone) == 3
    assert twice == [replace(x, confidence=pytest.approx(x.confidence, abs=0.02)) for x in alone]
    assert [x.replacements[0] for x in beam] == [x.replacements[0] for x in alone]
    assert len(beam[-1].replacements) > len(alone[-1].replacements)


@pytest.fixture
def packs(tiny, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    TinyPack(tiny, tmp_path / "forward")
    TinyPack(tiny, tmp_path / "plain", syntax_encoder=False)
    TinyPack(tiny, tmp_path / "backward", right_to_left=True)
    return tmp_path


@pytest.mark.parametrize("device", [None, "cpu"])
def test_a_whole_search_runs_on_each_runtime(packs, device):
    whole = Search(3, ("plain",), ("backward", "backward"))
    engine = English(packs / "forward", silent, device, whole)
    [[], *found] = engine.correct_all(["Wir sind da.", "We like teh cat.", TEXTS[1]])
    assert any(edit.start <= 8 and edit.end >= 11 for edit in found[0])


def test_packs_that_do_not_fit_are_a_clear_error(packs, tiny, monkeypatch):
    for main, wrong, message in [
        ("backward", GREEDY, "backward is a right-to-left pack, so it can only re-rank"),
        ("forward", Search(ensemble=("backward",)), "backward is a right-to-left pack"),
        ("forward", Search(5, rerank=("plain",)), "plain is a left-to-right pack, so it cannot"),
        ("forward", Search(ensemble=("absent",)), "absent is not a pack"),
    ]:
        with pytest.raises(CheckError, match=message):
            English(packs / main, silent, search=wrong)

    for name in ("tiny", "other"):  # The second has as many subwords, but not the same ones.
        tokenizer = shutil.copytree(tiny[0], packs / "bases" / name) / TOKENIZER
    tokenizer.write_bytes(tokenizer.read_bytes().replace(b'"Q"', b'"%"'))
    monkeypatch.setenv("GEC_LSP_BASE", str(packs / "bases"))
    manifest, checksums = read_manifest(packs / "plain"), {TOKENIZER: checksum(tokenizer)}
    base = replace(manifest.base, model="tests/other", checksums=checksums)
    write_manifest(packs / "plain", replace(manifest, base=base))
    with pytest.raises(CheckError, match=r"plain cannot work with .*: their vocabularies differ"):
        English(packs / "forward", silent, search=Search(ensemble=("plain",)))


def test_the_flags_reach_the_worker(packs):
    def check(flags):
        return run("check", "-", "--english-pack=forward", *flags.split(), stdin=b"A cat is here.")

    code, output, errors = check("--format=json --ensemble plain --rerank backward")
    assert code == bool(json.loads(output)) and errors == "Building the English model (once)\n"
    for flags, message in [
        ("--rerank plain", "plain is a left-to-right pack"),
        ("--ensemble absent", "absent is not a pack"),
        ("--rerank backward --beam 1", "a beam of 1 leaves nothing to re-rank"),
        ("--beam 0", "not in the range"),
        ("--parser pack --stanza-models here", "unless the parser is stanza"),
    ]:
        code, _, errors = check(flags)
        assert code == 2 and message in errors and "Traceback" not in errors


def test_each_search_has_its_own_answers_on_disk(packs, monkeypatch):
    monkeypatch.setattr(Worker, "correct", lambda self, pack, texts, report: [()] * len(texts))

    def is_cached(search):
        worker = CachedWorker("forward", settings=Settings(), search=search)
        known = worker.recall(["A text."])
        worker.correct(["A text."], silent)
        return bool(known)

    searches = [GREEDY, Search(5), Search(2), Search(5, ("plain",)), Search(5, (), ("backward",))]
    assert [*map(is_cached, searches * 2)] == [False] * 5 + [True] * 5
    assert not any(map(is_cached, [Search(parser="stanza")] * 2))
    with (packs / "plain" / MANIFEST).open("a") as manifest:
        manifest.write("\n")
    assert [*map(is_cached, searches)] == [True, True, True, False, True]
