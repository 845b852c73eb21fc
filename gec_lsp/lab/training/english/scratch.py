"""What a model with no pretrained base starts from: a BPE vocabulary, and random weights."""

import string
from collections.abc import Iterable
from pathlib import Path

import torch
from tokenizers import Regex, Tokenizer, decoders, models, pre_tokenizers, trainers
from torch import nn

from gec_lsp.engines.adapters import Projection
from gec_lsp.engines.english.sggec.model.sggec import SGGEC
from gec_lsp.engines.english.sggec.model.t5 import Norm, PositionBias
from gec_lsp.engines.english.sggec.positions import BUCKETS
from gec_lsp.engines.english.sggec.subwords import plain_marks

# PAD and END come first. The alphabet has no "<", so no text can spell these.
_SPECIAL = ["<pad>", "</s>", "<unk>"]
_ALPHABET = sorted({"▁", *string.ascii_letters, *string.digits, *string.punctuation} - {"<"})
# No subword spans two words.
_WORD = r"▁?(?:\p{L}+?(?=n't\b)|n't\b|\p{L}+|\p{N}+|[^▁])|▁"
_CLITIC = r"'(?:s|m|d|re|ve|ll)\b"


def learn_subwords(texts: Iterable[str], size: int, path: Path) -> int:
    """It writes the tokenizer, and returns its size, which little text leaves below `size`."""
    tokenizer = Tokenizer(models.BPE(unk_token=_SPECIAL[-1]))
    tokenizer.pre_tokenizer = pre_tokenizers.Sequence(
        [pre_tokenizers.Metaspace(), pre_tokenizers.Split(Regex(f"{_CLITIC}|{_WORD}"), "isolated")]
    )
    tokenizer.decoder = decoders.Metaspace()
    trainer = trainers.BpeTrainer(
        vocab_size=size,
        special_tokens=_SPECIAL,
        initial_alphabet=_ALPHABET,
        limit_alphabet=len(_ALPHABET),
        show_progress=False,
    )
    tokenizer.train_from_iterator(map(plain_marks, texts), trainer)
    tokenizer.save(str(path))
    return int(tokenizer.get_vocab_size())


@torch.no_grad()
def randomise(model: SGGEC) -> None:
    """It draws small weights, since Adam moves each by about its rate whatever its size."""
    sizes = model.sizes
    model.embedding.weight.normal_(std=sizes.width**-0.5)
    depth = 2 * sizes.encoder_layers + 3 * sizes.decoder_layers
    for name, module in model.base().items():
        if isinstance(module, Norm):
            module.weight.fill_(1)
        elif isinstance(module, PositionBias):
            # The heads start with reaches from a token's neighbours to the whole sentence.
            distances = torch.arange(BUCKETS) % (BUCKETS // (1 + name.startswith("encoder")))
            slopes = 2 * 0.5 ** torch.arange(sizes.heads)
            module.weight.normal_().sub_((distances[:, None] - 1).abs() * slopes)
        elif isinstance(module, Projection):
            module.weight.normal_(std=module.weight.shape[1] ** -0.5)
            for key, matrix in zip(module.keys, module.weight.chunk(len(module.keys)), strict=True):
                if key.endswith((".q.weight", ".k.weight")):  # T5 does not scale its attention.
                    matrix *= sizes.head_width**-0.25
                elif key.endswith((".o.weight", ".wo.weight")):
                    matrix *= 1 / depth
    # With no pretrained behaviour to preserve, these parts have their say from the first step.
    if model.syntax:
        nn.init.normal_(model.syntax.widen.weight)
    if model.copy:
        model.copy.gate.bias.zero_()
        model.copy.query.weight.copy_(model.copy.key.weight.mul_(sizes.task_width**-0.25))
