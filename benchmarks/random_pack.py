"""Packs and bases of random weights, for timing where the real base cannot be fetched."""

import dataclasses
import os

import torch
import transformers
from safetensors.torch import save_file
from tokenizers import ByteLevelBPETokenizer, Tokenizer, decoders, models, pre_tokenizers, trainers

from gec_lsp.engines.english.sggec.interface import Prediction
from gec_lsp.engines.english.sggec.model.sggec import SGGEC
from gec_lsp.engines.english.sggec.positions import ARC_REACH
from gec_lsp.engines.english.tagger.model import Tagger
from gec_lsp.lab.training.english.export import export_pack
from gec_lsp.packs.base import BASE_WEIGHTS, TOKENIZER
from gec_lsp.packs.manifest import Base, Training, checksum

TINY = {
    "vocabulary": 2000,
    "width": 32,
    "heads": 4,
    "head_width": 8,
    "feed_forward": 48,
    "encoder_layers": 2,
    "decoder_layers": 2,
    "frozen_layers": 1,
    "likely_tokens": 500,
    "exits": (1,),
}


def write_random_pack(folder, sizes, texts):
    """Gives transformers' model of the base. The pack is `folder / "pack"`, and has no gate."""
    torch.manual_seed(0)
    reference = transformers.T5ForConditionalGeneration(
        transformers.T5Config(
            vocab_size=sizes.vocabulary,
            d_model=sizes.width,
            d_kv=sizes.head_width,
            num_heads=sizes.heads,
            d_ff=sizes.feed_forward,
            num_layers=sizes.encoder_layers,
            num_decoder_layers=sizes.decoder_layers,
            feed_forward_proj="gated-gelu",
            decoder_start_token_id=0,
        )
    ).eval()
    _export(SGGEC, sizes, reference, _tokenizer(texts, sizes.vocabulary), folder / "pack")
    return reference


def write_random_tagger(folder, sizes, texts):
    """The pack is `folder / "tagger"`, and has no gate."""
    config = transformers.RobertaConfig(
        vocab_size=sizes.vocabulary,
        hidden_size=sizes.width,
        num_hidden_layers=sizes.encoder_layers,
        num_attention_heads=sizes.heads,
        intermediate_size=sizes.feed_forward,
        max_position_embeddings=sizes.positions,
    )
    tokenizer = ByteLevelBPETokenizer()
    tokenizer.train_from_iterator(
        texts, sizes.vocabulary, show_progress=False, special_tokens=["<s>", "<pad>", "</s>"]
    )
    _export(Tagger, sizes, transformers.RobertaForMaskedLM(config), tokenizer, folder / "tagger")


def _export(design, sizes, reference, tokenizer, pack):
    (base := pack.with_name(f"{pack.name}-base")).mkdir()
    save_file({k: x.clone() for k, x in reference.state_dict().items()}, base / BASE_WEIGHTS)
    tokenizer.save(str(base / TOKENIZER))
    os.environ["GEC_LSP_BASE"] = str(pack.parent)

    model = design(sizes, base / BASE_WEIGHTS)
    # Each word's head is the one before. Random arcs have cycles, which take far longer to resolve
    # than a trained parser's output.
    model.parser.distance.data[ARC_REACH - 1 : ARC_REACH + 1] = torch.tensor([100.0, 50.0])
    checksums = {path.name: checksum(path) for path in base.iterdir()}
    export_pack(model, pack, Base(base.name, "main", 0, checksums), Training("", {}, ()))


def _tokenizer(texts, size):
    tokenizer = Tokenizer(models.BPE(unk_token="<unk>"))
    tokenizer.pre_tokenizer = pre_tokenizers.Sequence(
        [pre_tokenizers.Metaspace(), pre_tokenizers.Punctuation()]
    )
    tokenizer.decoder = decoders.Metaspace()
    trainer = trainers.BpeTrainer(
        vocab_size=size,
        min_frequency=2,  # So that rare words take several tokens, as they do in T5.
        special_tokens=["<pad>", "</s>", "<unk>"],
        initial_alphabet=["Z"],
        show_progress=False,
    )
    tokenizer.train_from_iterator(texts, trainer)
    return tokenizer


@dataclasses.dataclass
class Forced:
    """Runs every pass of the model, then overrules it so that it writes a given output."""

    model: object
    outputs: dict  # Tokens, by the source's. Any other sentence is copied.

    def read(self, readings, parses=None):
        batch = self.model.read(readings, parses)

        def overruled(row, step, predictions):
            tokens = readings[row].tokens
            wanted = self.outputs.get(tuple(tokens), tokens)[step.start :]
            forced = [Prediction(x, *y[1:]) for x, y in zip(wanted, predictions, strict=False)]
            return forced + predictions[len(forced) :]

        def advance(steps):
            answers = zip(steps.items(), batch.advance(steps), strict=True)
            return [overruled(row, step, predictions) for (row, step), predictions in answers]

        return batch._replace(advance=advance)


@dataclasses.dataclass
class ForcedTags:
    """Runs a tagger, then overrules it, so that each of `wrong` loses a word and is read again."""

    model: object
    wrong: set

    def parse(self, readings):
        return self.model.parse(readings)

    def tag(self, questions):
        found = self.model.tag(questions)
        for question, tagged in zip(questions, found, strict=True):
            tagged.words[:], tagged.gaps[:] = -9.0, -9.0
            if question.reading.text in self.wrong:
                tagged.words[1, [0, 2]] = 9.0  # It is wrong, and its tag is the second: "delete".
        return found
