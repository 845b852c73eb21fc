import hashlib
import string

import pytest

from gec_lsp import Checker
from tests.support import common  # noqa: F401  It keeps every test away from the user's own settings.


@pytest.fixture(scope="session")
def checker():
    """The shipped pack. The first use downloads its base and builds it, as a user's would."""
    with Checker() as shared:
        shared.check("This starts the worker.")
        yield shared


@pytest.fixture(scope="session")
def tiny_base(tmp_path_factory):
    """A random T5 with a vocabulary of single characters, in a folder fit for GEC_LSP_BASE."""
    import torch
    import transformers
    from safetensors.torch import save_file
    from tokenizers import Tokenizer, decoders, models, pre_tokenizers

    from gec_lsp.packs.manifest import Base

    folder = tmp_path_factory.mktemp("bases") / "tiny"
    pieces = ["<pad>", "</s>", "<unk>", "▁", *string.ascii_letters, *string.digits, *".,;:?!'\"-()"]
    torch.manual_seed(0)
    sizes = {"d_model": 32, "d_kv": 8, "num_heads": 4, "d_ff": 48, "num_layers": 3}
    config = transformers.T5Config(
        vocab_size=len(pieces), num_decoder_layers=2, feed_forward_proj="gated-gelu", **sizes
    )
    model = transformers.T5ForConditionalGeneration(config)
    model.lm_head.weight = torch.nn.Parameter(torch.randn(len(pieces), 32) / 4)
    folder.mkdir()
    save_file({k: x.clone() for k, x in model.state_dict().items()}, folder / "model.safetensors")
    tokenizer = Tokenizer(models.Unigram([(piece, -1.0) for piece in pieces], unk_id=2))
    tokenizer.add_special_tokens(pieces[:3])
    tokenizer.pre_tokenizer, tokenizer.decoder = pre_tokenizers.Metaspace(), decoders.Metaspace()
    tokenizer.save(str(folder / "tokenizer.json"))
    checksums = {
        x.name: hashlib.sha256(x.read_bytes()).hexdigest() for x in sorted(folder.iterdir())
    }
    architecture = {
        "vocabulary": len(pieces),
        "width": 32,
        "heads": 4,
        "head_width": 8,
        "feed_forward": 48,
        "encoder_layers": 3,
        "decoder_layers": 2,
        "frozen_layers": 1,
        "rank": 4,
        "graph_layers": 2,
        "graph_width": 16,
        "task_width": 12,
        "parser_width": 16,
        "detection_width": 16,
    }
    return folder, Base("tests/tiny", "main", 1, checksums), architecture


@pytest.fixture
def tiny(tiny_base, tmp_path, monkeypatch):
    """The tiny base, with an empty cache to build packs in."""
    monkeypatch.setenv("GEC_LSP_BASE", str(tiny_base[0].parent))
    monkeypatch.setenv("GEC_LSP_CACHE", str(tmp_path / "cache"))
    return tiny_base


@pytest.fixture(scope="session")
def roberta_base(tiny_base):
    """A random RoBERTa beside the tiny T5: its folder, base, sizes and transformers' model."""
    from tests.support.taggers import write_base

    folder = tiny_base[0].with_name("roberta")
    return folder, *write_base(folder)


@pytest.fixture
def roberta(roberta_base, tiny):
    return roberta_base
