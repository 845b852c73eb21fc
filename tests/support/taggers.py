"""A tiny RoBERTa, and taggers on it."""

import torch
import transformers
from safetensors.torch import save_file
from tokenizers import Tokenizer, decoders, models, pre_tokenizers, trainers

from gec_lsp.engines.english.tagger.model import Tagger
from gec_lsp.lab.training.english.export import export_pack
from gec_lsp.packs.architecture import Architecture
from gec_lsp.packs.manifest import Base, Training, checksum

SIZES = {
    "tagger": True,
    "width": 32,
    "heads": 4,
    "feed_forward": 48,
    "encoder_layers": 3,
    "positions": 130,
    "frozen_layers": 1,
    "exits": (1, 2),
    "rank": 4,
    "decoder_layers": 1,
    "decoder_width": 16,
    "graph_layers": 1,
    "graph_width": 16,
    "task_width": 12,
    "parser_width": 16,
    "detection": False,
    "detection_width": 32,
}
LABELS = {
    "tags": ("NOUN NN", "VERB VBZ", "DET DT"),
    "relations": ("root", "nsubj", "det"),
    "word_tags": ("rewrite", "delete", "swap", "form:s", "case:title", "word:;", "word:the"),
    "gap_tags": ("rewrite", "hyphen", "join", "insert:,", "insert:the", "opener:the"),
}
_WORDS = "The the cat cats dog eat eats in on a garden where is it I know do don form from He"


def write_base(folder):
    """Returns the base, the sizes of a tagger on it, and transformers' own model of it."""
    folder.mkdir()
    tokenizer = Tokenizer(models.BPE())
    tokenizer.pre_tokenizer = pre_tokenizers.ByteLevel(add_prefix_space=False)
    tokenizer.decoder = decoders.ByteLevel()
    trainer = trainers.BpeTrainer(
        special_tokens=["<s>", "<pad>", "</s>"],
        initial_alphabet=pre_tokenizers.ByteLevel.alphabet(),
        show_progress=False,
    )
    tokenizer.train_from_iterator([f" {_WORDS}"], trainer)
    tokenizer.save(str(folder / "tokenizer.json"))
    torch.manual_seed(0)
    config = transformers.RobertaConfig(
        vocab_size=tokenizer.get_vocab_size(),
        hidden_size=32,
        num_hidden_layers=3,
        num_attention_heads=4,
        intermediate_size=48,
        max_position_embeddings=130,
        layer_norm_eps=1e-5,
        initializer_range=0.2,
    )
    reference = transformers.RobertaForMaskedLM(config).eval()
    tensors = {name: x.clone() for name, x in reference.state_dict().items()}
    save_file(tensors, folder / "model.safetensors")
    base = Base(f"tests/{folder.name}", "main", 1, {x.name: checksum(x) for x in folder.iterdir()})
    return base, SIZES | {"vocabulary": config.vocab_size}, reference


def write_random_tagger(roberta, pack, noise=0.2, **changes):
    """Every part that starts at zero gets weights, so that a graph cannot leave it out unseen."""
    folder, base, sizes, _ = roberta
    torch.manual_seed(1)
    model = Tagger(Architecture(**(sizes | LABELS | changes)), folder / "model.safetensors")
    with torch.no_grad():
        for parameter in model.parameters():
            parameter += noise * torch.randn_like(parameter)
    export_pack(model, pack, base, Training("", {}, ()))
    return pack
