import dataclasses
import itertools
import random
import re

import numpy as np
import pytest
import torch
import transformers

from gec_lsp.core.text import Span, replace
from gec_lsp.engines.english.engine import English
from gec_lsp.engines.english.sggec.decoding import (
    Decoder,
    compare,
    greedy,
    greedy_or_second_choice,
    run_batched,
)
from gec_lsp.engines.english.sggec.interface import Batch, Prediction
from gec_lsp.engines.english.sggec.model.sggec import SGGEC
from gec_lsp.engines.english.sggec.positions import buckets
from gec_lsp.engines.english.sggec.runtime import Runtime
from gec_lsp.engines.english.sggec.subwords import END, PAD, Subwords
from gec_lsp.engines.english.sggec.tensors import Sentences
from gec_lsp.engines.english.sggec.tree import best_tree
from gec_lsp.lab.training.english.export import export_pack
from gec_lsp.lab.training.english.losses import pair_labels
from gec_lsp.lab.training.shared.precision import arithmetic, use_precision
from gec_lsp.packs.base import BASE_WEIGHTS, TOKENIZER, fetch_base
from gec_lsp.packs.build import built_pack
from gec_lsp.packs.manifest import WEIGHTS, Training, find_pack, read_manifest
from gec_lsp.packs.weights import read_weights
from tests.support.common import AWKWARD, random_text
from tests.support.runtimes import LABELS, random_model, silent


def load(pack):
    """A pack on both runtimes."""
    manifest = read_manifest(pack)
    base = fetch_base(manifest.base, silent)
    model = SGGEC(manifest.architecture, base / BASE_WEIGHTS).eval()
    weights = {k: torch.tensor(x) for k, x in read_weights(pack / WEIGHTS).items()}
    missing = model.load_state_dict(weights, strict=False).missing_keys
    assert missing == [x for x in model.state_dict() if x.startswith("tree_correction.")]
    runtime = Runtime(built_pack(pack, manifest, silent), manifest.architecture)
    return model, runtime, Subwords(base / TOKENIZER)


@torch.no_grad()
def distributions(model, readings, previous, heads, relations):
    source = Sentences.of(readings)
    lower, _ = model.read(*source)
    memory = model.encode(source.tokens, lower, source.pooling, heads, relations)
    return model.decode(source.tokens, memory, torch.tensor(previous))[1].numpy()


def on_both(model, runtime, reading, previous):
    analysis = runtime.analyse(reading)
    tree = (torch.tensor(analysis.tensors[name]) for name in ("heads", "relations"))
    found = runtime.encode(analysis)(previous, 0, []).over(model.sizes.vocabulary)
    return distributions(model, [reading], [previous], *tree)[0], found


def distance(these, those):
    """The total variation distance between two distributions, for each position."""
    return np.abs(these - those).sum(-1) / 2


@pytest.fixture(scope="module")
def shipped():
    return load(find_pack("learner"))


def test_with_its_new_parts_untrained_the_model_is_the_pretrained_t5():
    manifest = read_manifest(find_pack("learner"))
    folder = fetch_base(manifest.base, silent)
    sizes = dataclasses.replace(manifest.architecture, likely_tokens=0, guide_width=0)
    model = SGGEC(sizes, folder / BASE_WEIGHTS).eval()
    reading = Subwords(folder / TOKENIZER).read("The two cats that we saw yesterday was hungry.")
    previous, flat = [PAD, *reading.tokens[:-1]], torch.zeros(1, len(reading.words), dtype=int)
    ours = distributions(model, [reading], [previous], flat, flat)[0]
    reference = transformers.T5ForConditionalGeneration.from_pretrained(
        manifest.base.model, revision=manifest.base.revision
    )
    with torch.no_grad():
        logits = reference(
            torch.tensor([reading.tokens]), decoder_input_ids=torch.tensor([previous])
        )
    theirs = logits.logits[0].softmax(-1).numpy()
    assert distance(ours, theirs).max() < 0.003  # The copy gate starts 0.25% open.
    model.copy = None
    assert distance(distributions(model, [reading], [previous], flat, flat)[0], theirs).max() < 1e-4


@pytest.mark.parametrize("causal", [False, True])
def test_position_buckets_are_t5s(causal):
    offsets = torch.arange(300)[None] - torch.arange(300)[:, None]
    attention = transformers.models.t5.modeling_t5.T5Attention
    assert (
        buckets(0, 300, causal=causal)
        == attention._relative_position_bucket(offsets, not causal).numpy()
    ).all()


@pytest.mark.parametrize("off", [None, "syntax_encoder", "copy", "tree_correction", "detection"])
def test_the_graphs_agree_with_torch_whichever_part_is_off(tiny, tmp_path, off):
    model = random_model(tiny, **({off: False} if off else {"detection_layers": 2}))
    export_pack(model, tmp_path / "pack", tiny[1], Training("", {}, ()))
    model, runtime, subwords = load(tmp_path / "pack")
    reading = subwords.read("A cat isn't on the mat.")
    previous = [PAD, *reading.tokens[:9]]
    expected, found = on_both(model, runtime, reading, previous)
    assert distance(expected, found).mean() < 0.03

    source, analysis = Sentences.of([reading]), runtime.analyse(reading)
    with torch.no_grad():
        words = model.read(*source)[1]
        scores = model.parser(words, source.words_present)
        if model.detection:
            suspicion = model.detection(words, source.words_present)[0]
            assert analysis.suspicion == pytest.approx(suspicion.tolist(), abs=0.01)
    assert list(analysis.parse.heads) == best_tree(scores.arcs[0].numpy())
    assert list(analysis.parse.tags) == [LABELS["tags"][x] for x in scores.tags[0].argmax(-1)]

    for part in ("syntax", "copy") if off is None else ():  # The tolerance would not hide a part.
        setattr(model, part, None)
        without = on_both(model, runtime, reading, previous)[0]
        assert distance(expected, without).mean() > 0.06
        expected = without


def test_whatever_the_model_writes_the_edits_are_in_order_and_spare_all_but_words(
    tiny, tmp_path, monkeypatch
):
    export_pack(random_model(tiny), tmp_path / "pack", tiny[1], Training("", {}, ()))
    engine, rng = English(tmp_path / "pack", silent), random.Random(1)
    words = [f" {x}" for x in "the cat cats is are a of , . to it's - teh Tom 12 \ufffc".split()]
    noise = Subwords(tiny[0] / TOKENIZER).read("the cat, is a 'of'. 3").tokens[:-1]

    def careless(decoder, source, *places):
        output = list(source)
        for _ in range(3):
            at, start = rng.randrange(len(output)), rng.randrange(len(noise))
            output[at : min(at + rng.randint(0, 4), len(output) - 1)] = noise[
                start : start + rng.randint(0, 4)
            ]
        yield from ()
        return output

    def protected(text):
        return re.sub(r"[A-Za-z ,.;:?!'’-]", "", text)

    monkeypatch.setattr("gec_lsp.engines.english.rewriting.greedy_or_second_choice", careless)
    total = 0
    for _ in range(400):
        text = " ".join(random_text(rng, 12, words * 6 + AWKWARD).split())
        edits = engine.correct(text)
        ends = [end for edit in edits for end in (edit.start, edit.end)]
        assert [0, *ends, len(text)] == sorted([0, *ends, len(text)])
        corrected = replace(text, [(Span(x.start, x.end), x.replacements[0]) for x in edits])
        assert protected(corrected) == protected(text)
        total += len(edits)
    assert total > 100


def test_the_shipped_graphs_agree_with_torch(shipped):
    model, runtime, subwords = shipped
    reading = subwords.read("Last week my sister buy two ticket for the concert, but she lost it.")
    expected, found = on_both(model, runtime, reading, [PAD, *reading.tokens[:-1]])
    assert distance(expected, found).mean() < 0.03


def test_the_cache_can_be_extended_and_cut_back(shipped):
    _, runtime, subwords = shipped
    reading = subwords.read("She have lived here since ten years.")
    decode, previous = runtime.encode(runtime.analyse(reading)), [PAD, *reading.tokens[:-1]]

    def step(tokens, start):
        return decode(tokens, start, []).rows

    whole = step(previous, 0)
    step([*previous[:2], 50, 60, 70], 3)
    pieces = np.concatenate([step(previous[:4], 3), step(previous, 4)])
    assert distance(whole[3:], pieces).max() < 0.02


def test_the_shipped_parser_finds_the_subject(shipped):
    _, runtime, subwords = shipped
    parse = runtime.analyse(subwords.read("The keys of the old door are missing.")).parse
    assert (parse.relations[1], parse.heads[1], parse.tags[1]) == ("nsubj", 7, "NOUN NNS")


def test_batch_mates_do_not_change_a_sentence(tiny):
    model, subwords = random_model(tiny), Subwords(tiny[0] / TOKENIZER)
    short, long = subwords.read("A b c"), subwords.read("A longer one, by far")
    heads = torch.tensor([[1, 1, 1, 3, 4, 5], [0] * 6])
    labels, previous = torch.ones(2, 6, dtype=int), [PAD, 5, 6]
    alone = distributions(model, [short], [previous], heads[:1, :3], labels[:1, :3])
    run_batched = distributions(model, [short, long], [previous] * 2, heads, labels)
    assert distance(alone[0], run_batched[0]).max() < 1e-4


@pytest.mark.parametrize("precision", ["fp32", "bf16", "int8", "mixed"])
def test_each_precision_gives_nearly_the_exact_gradient(tiny, precision):
    model, reading = random_model(tiny), Subwords(tiny[0] / TOKENIZER).read("A cat sat")
    source, flat = Sentences.of([reading]), torch.zeros(1, 3, dtype=int)

    def gradient():
        with arithmetic(model):
            memory = model.encode(source.tokens, model.read(*source)[0], source.pooling, flat, flat)
            loss = model.decode(source.tokens, memory, source.tokens)[1][..., 7].log().sum()
        return torch.cat(
            [x.flatten() for x in torch.autograd.grad(loss, [*model.encoder.parameters()])]
        )

    exact = gradient()
    use_precision(model, precision)
    assert torch.cosine_similarity(exact, gradient(), 0) > 0.98


def test_the_best_tree_is_the_best_of_all_trees():
    def is_tree(heads):
        ends = list(range(len(heads)))
        for _ in heads:
            ends = [heads[end] for end in ends]
        return len(set(ends)) == 1

    rng = np.random.default_rng(1)
    for size in [1, 2, 3, 4, 5] * 20:
        scores = rng.normal(size=(size, size)) + rng.choice([-3, 0, 3]) * np.eye(size)
        trees = filter(is_tree, itertools.product(range(size), repeat=size))
        best = max(trees, key=lambda heads: sum(scores[x] for x in enumerate(heads)))
        assert tuple(best_tree(scores)) == best


def test_tree_correction_labels():
    # 1 is the root, with the dependents 0 and 3; 2 hangs from 3.
    relation, path, ancestry = pair_labels(
        torch.tensor([[1, 1, 3, 1]]), torch.tensor([[5, 6, 7, 8]]), 9
    )
    assert relation[0].tolist() == [[9, 9, 9, 9], [5, 9, 9, 8], [9, 9, 9, 9], [9, 9, 7, 9]]
    assert path[0].tolist() == [[0, 1, 3, 2], [1, 0, 2, 1], [3, 2, 0, 1], [2, 1, 1, 0]]
    assert ancestry[0].tolist() == [[0, 2, 0, 0], [1, 0, 1, 1], [0, 2, 0, 2], [0, 2, 1, 0]]


class Scripted:
    """A model that wants to write each of `targets`, and writes noise after any other prefix."""

    def __init__(self, *targets):
        self.targets, self.passes = targets, 0

    def advance(self, steps):
        self.passes += 1
        return [list(self.predict(self.targets[row], *step)) for row, step in steps.items()]

    @staticmethod
    def predict(target, output, start):
        for length in range(start, len(output)):
            on_track = length < len(target) and output[:length] == target[:length]
            best = target[length] if on_track else 9
            yield Prediction(best, 0.91, 0.91 if output[length] == best else 0.01)

    def run(self, *decodings):
        results = run_batched(Batch([], [], self.advance, None), dict(enumerate(decodings)))
        return [results[row] for row in range(len(decodings))]


def test_input_guided_decoding_equals_greedy_decoding_and_sentences_share_passes():
    rng = random.Random(1)
    sources = [rng.choices(range(2, 9), k=rng.randint(1, 30)) for _ in range(500)]
    targets = [
        [x for token in source for x in rng.choice([[token]] * 9 + [[], [3], [4, token]])] + [END]
        for source in sources
    ]
    model = Scripted(*targets)
    assert model.run(*(greedy(Decoder(), [*source, END]) for source in sources)) == targets
    assert model.passes <= max(map(len, targets))


def test_where_every_edit_starts_at_a_suspect_the_rest_may_be_copied_unasked():
    rng = random.Random(2)
    for _ in range(300):
        source = [*rng.sample(range(10, 90), rng.randint(1, 30)), END]
        suspects = set(rng.sample(range(len(source)), rng.randint(0, min(3, len(source)))))
        changes = [[], [3], [3, 4]]
        target = [
            x
            for at, token in enumerate(source)
            for x in (
                rng.choice([[4, token], [token], *changes * (token != END)])
                if at in suspects
                else [token]
            )
        ]
        assert Scripted(target).run(greedy(Decoder(), source, suspects)) == [target]


def test_the_decoder_reads_little_past_the_last_suspect_and_edits_nothing_else():
    source, asked = [*range(10, 40), END], []
    model = Scripted([*source[:20], 3, *source[21:]])
    advance = model.advance
    model.advance = lambda steps: asked.append(steps[0]) or advance(steps)
    assert model.run(greedy(Decoder(), source, {4, 5})) == [source]
    assert [len(step.output) for step in asked] == [9]
    assert (model.run(greedy(Decoder(), source, set())), len(asked)) == ([source], 1)


@pytest.mark.parametrize(
    "target",
    [[200, 8, 300, 400, 500, 600, END], [200, 301, 400, 500, 600, END]],
    ids=["a small word put in", "a word replaced"],
)
def test_a_sentence_with_one_edit_takes_two_passes(target):
    model = Scripted(target)
    assert model.run(greedy(Decoder(), [200, 300, 400, 500, 600, END], {1})) == [target]
    assert model.passes == 2


class Doubting(Scripted):
    """It copies, but has 7 for its second choice, with these chances at each place."""

    def __init__(self, source, chances):
        super().__init__(source)
        self.chances = chances

    def predict(self, source, output, start):
        for length in range(start, len(output)):
            best = source[min(len(source) - 1, sum(x != 7 for x in output[:length]))]
            own = 0.5 if output[length] == best else 0.01
            yield Prediction(best, 0.5, own, 7, self.chances.get(length, 0.001))


@pytest.mark.parametrize(
    ("retry_at", "expected"),
    [({1, 2, 3}, [20, 30, 7, 40, 50]), ({1}, [20, 7, 30, 40, 50]), ({3}, None), (set(), None)],
)
def test_a_copy_gives_way_to_the_likeliest_second_choice_at_a_suspect_position(retry_at, expected):
    source = [20, 30, 40, 50, END]
    model = Doubting(source, {1: 0.2, 2: 0.4, 3: 0.01})
    assert model.run(greedy_or_second_choice(Decoder(), source, None, retry_at)) == [
        [*(expected or source[:-1]), END]
    ]


def test_no_second_choice_displaces_an_edit_that_the_model_prefers():
    source, target = [20, 30, 40, 50, END], [20, 30, 40, END]
    model = Doubting(target, {1: 0.4})
    assert model.run(greedy_or_second_choice(Decoder(), source, None, {1})) == [target]


def test_a_correct_sentence_takes_one_pass_and_a_runaway_is_stopped():
    model = Scripted([2, 3, 4, END])
    assert (model.run(greedy(Decoder(), [2, 3, 4, END])), model.passes) == ([[2, 3, 4, END]], 1)
    assert Scripted([2] * 99).run(greedy(Decoder(), [2, END])) == [None]


def test_candidates_are_compared_where_they_differ():
    wanted, other = [2, 3, 4, 5, 6, 7, 8, END], [2, 8, 4, 5, 6, 7, 8, END]
    [scores] = Scripted(wanted).run(compare(Decoder(), [wanted, other]))
    assert scores == pytest.approx([4 * np.log(0.91), 4 * np.log(0.01)])
