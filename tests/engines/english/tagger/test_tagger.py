"""The tagger's model and its two runtimes, on a tiny RoBERTa."""

import random

import numpy as np
import pytest
import torch

from gec_lsp.core.errors import CheckError
from gec_lsp.core.search import Search
from gec_lsp.core.stand_ins import StandIn, described
from gec_lsp.core.text import STAND_IN, Span
from gec_lsp.engines.english.engine import English
from gec_lsp.engines.english.loading import Pack
from gec_lsp.engines.english.sggec.tensors import Sentences
from gec_lsp.engines.english.tagger.choices import beam_search
from gec_lsp.engines.english.tagger.interface import TagRequest
from gec_lsp.engines.english.tagger.model import Tagger
from gec_lsp.engines.english.tagger.spans import Prefix
from gec_lsp.engines.english.tagger.subwords import END, WordSubwords
from gec_lsp.packs.architecture import Architecture
from tests.support.runtimes import ON_CUDA, TinyPack, silent
from tests.support.taggers import LABELS, write_random_tagger

TEXTS = ["The cats don't eat in a garden.", "I know where it is, cat.", "He eats."]
PREFIXES = [Prefix(Span(2, 4), []), Prefix(Span(3, 3), [270, 40]), Prefix(Span(1, 2), [275])]


@pytest.fixture
def pack(roberta, tmp_path):
    return write_random_tagger(roberta, tmp_path / "pack")


def test_with_its_new_parts_untrained_the_model_is_the_pretrained_roberta(roberta):
    folder, _, sizes, reference = roberta
    model = Tagger(Architecture(**sizes, **LABELS), folder / "model.safetensors").eval()
    readings = list(map(WordSubwords(folder / "tokenizer.json").read, TEXTS))
    source, count = Sentences.of(readings), len(readings[2].tokens)
    with torch.no_grad():
        ours = model.token_scores(model.upper(source.tokens, model.read(*source)[0])[0])
        theirs = reference(torch.tensor([readings[2].tokens])).logits
    assert torch.allclose(ours[2, :count], theirs[0], atol=1e-4)


def load_tagger(folder, device):
    pack = Pack(folder, silent, device)
    return pack.load_tagger(), WordSubwords(pack.tokenizer)


@pytest.mark.parametrize("device", ["cpu", ON_CUDA])
@pytest.mark.parametrize("off", [None, "syntax_encoder", "copy"])
def test_torch_agrees_with_onnxruntime_whichever_part_is_off(roberta, tmp_path, off, device):
    pack = write_random_tagger(roberta, tmp_path / "pack", 0.1, **({off: False} if off else {}))
    (onnx, subwords), (other, _) = (load_tagger(pack, x) for x in (None, device))
    readings = list(map(subwords.read, TEXTS))
    parses = onnx.parse(readings)
    requests = [TagRequest(x, 0.0, parse) for x, parse in zip(readings, parses, strict=True)]
    for ours, theirs in zip(onnx.tag(requests), other.tag(requests), strict=True):
        assert np.abs(ours.words - theirs.words).mean() < 0.04
        assert np.abs(ours.gaps - theirs.gaps).mean() < 0.04
        assert ours.suspicion == pytest.approx(theirs.suspicion, rel=0.1)
        assert np.abs(ours.write(PREFIXES) - theirs.write(PREFIXES)).sum(-1).max() < 0.1
    tags = [[tag for x in parse for tag in x.tags] for parse in (parses, other.parse(readings))]
    assert np.mean(np.equal(*tags)) > 0.8


def test_on_the_cpu_a_result_does_not_depend_on_its_batch_mates(pack):
    model, subwords = load_tagger(pack, None)
    requests = [TagRequest(subwords.read(text)) for text in TEXTS]
    for request, together in zip(requests, model.tag(requests), strict=True):
        [alone] = model.tag([request])
        assert (alone.words == together.words).all() and (alone.gaps == together.gaps).all()
        assert (alone.parse, alone.suspicion) == (together.parse, together.suspicion)


@pytest.mark.parametrize("device", [None, "cpu"])
def test_a_sentence_stops_at_an_exit_that_finds_it_clean(pack, device):
    model, subwords = load_tagger(pack, device)
    reading = subwords.read(TEXTS[0])
    least = model.tag([TagRequest(reading)])[0].suspicion
    stopped, passed = model.tag(
        [TagRequest(reading, least * 1.01), TagRequest(reading, least * 0.99)]
    )
    assert stopped is None and passed.suspicion == pytest.approx(least)


def test_a_stand_in_shows_its_kind_and_its_text_and_a_word_has_its_own_subwords(roberta):
    subwords = WordSubwords(roberta[0] / "tokenizer.json")
    given = [StandIn("code", "cat"), StandIn("formula", "n"), StandIn("reference", "x")]
    reading = subwords.read(described(f"{STAND_IN} don't eat {STAND_IN} ({STAND_IN}) <s>", given))
    shown = [subwords.write(reading.tokens[slice(*piece)]) for piece in reading.pieces]
    assert shown == [" `cat`", " don", "'t", " eat", " $n$", " (", "[1]", ")", " <", "s", ">"]


def test_a_wider_beam_finds_the_likelier_output_that_greedy_decoding_misses():
    table = {(): {5: 0.55, 6: 0.45}, (5,): {END: 0.5, 7: 0.4}, (6,): {END: 1.0}, (5, 7): {END: 1.0}}

    def write(prefixes):
        return np.array([[table[x.written].get(i, 0.0) for i in range(8)] for x in prefixes])

    assert beam_search(write, Span(1, 2), 1) == [(pytest.approx(0.275), (5,))]
    assert [tokens for _, tokens in beam_search(write, Span(1, 2), 2)] == [(6,), (5,)]


def test_whatever_the_tags_say_the_edits_are_in_order_and_spare_all_but_words(roberta, tmp_path):
    engine = English(write_random_tagger(roberta, tmp_path / "pack", noise=0.7), silent)
    words = f"the cat cats is a of , . to it's - teh Tom 12 {STAND_IN} not ( 🙂".split()
    rng, count = random.Random(1), 0
    texts = [" ".join(rng.choices(words, k=rng.randint(1, 12))) for _ in range(150)]
    for text, edits in zip(texts, engine.correct_all([*texts, "the cat " * 90]), strict=False):
        ends = [end for edit in edits for end in (edit.start, edit.end)]
        assert ends == sorted(ends), text
        for edit in edits:
            assert not {STAND_IN, "12", "(", "🙂"} & {*text[edit.start : edit.end].split()}, text
        count += len(edits)
    assert count > 50


def test_packs_of_either_design_and_direction_weigh_a_taggers_edits(roberta, tiny, tmp_path):
    main = write_random_tagger(roberta, tmp_path / "main", noise=0.7)
    other = write_random_tagger(roberta, tmp_path / "other", noise=0.1)
    forward = TinyPack(tiny, tmp_path / "forward").folder
    backward = TinyPack(tiny, tmp_path / "backward", right_to_left=True).folder

    def confidences(**search):
        found = English(main, silent, search=Search(2, **search)).correct_all(TEXTS)
        return [x.confidence for edits in found for x in edits]

    alone = confidences()
    assert alone and confidences(ensemble=(str(main),)) == pytest.approx(alone)
    for search in ({"ensemble": (str(other),)}, {"ensemble": (str(forward),)}):
        assert len(found := confidences(**search)) == len(alone) and found != alone
    assert confidences(rerank=(str(backward),)) != alone
    with pytest.raises(CheckError, match="cannot re-rank"):
        confidences(rerank=(str(other),))
    with pytest.raises(CheckError, match="make it the main pack"):
        English(forward, silent, search=Search(ensemble=(str(main),)))
