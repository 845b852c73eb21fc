"""Choosing hard negatives."""

from concurrent.futures import ThreadPoolExecutor

import torch

from gec_lsp.engines.english.sggec.subwords import Subwords
from gec_lsp.lab.training.english.screening import hard_negatives
from gec_lsp.packs.base import TOKENIZER
from tests.support.runtimes import random_model


class Lengthy(torch.nn.Module):
    """It suspects later words more, and padding most."""

    def forward(self, words, present):
        return torch.arange(present.shape[1]).float().expand_as(present)


def test_the_most_suspect_are_taken_but_not_those_likely_to_be_wrong_indeed(tiny):
    model, subwords = random_model(tiny), Subwords(tiny[0] / TOKENIZER)
    model.detection = Lengthy()
    readings = [subwords.read(" ".join(["a"] * count)) for count in range(51)]
    with ThreadPoolExecutor(2) as threads:
        assert hard_negatives(model, readings, 3, threads) == [49, 48, 47]
