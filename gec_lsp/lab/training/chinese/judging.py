"""Fitting the judge, on the fixes that a pack proposes for sentences whose mistakes are known."""

from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

import numpy as np
import torch
from torch import nn
from torch.nn import functional

from gec_lsp.core.text import replace
from gec_lsp.engines.chinese.confusions import listed
from gec_lsp.engines.chinese.corrections import candidates_with_evidence
from gec_lsp.engines.chinese.evidence import KNOWN_CONTEXT, KNOWN_SLIP, Evidence
from gec_lsp.engines.chinese.judge import Judge, table
from gec_lsp.engines.chinese.proposals import Proposer
from gec_lsp.engines.chinese.tagger import Crfs
from gec_lsp.engines.chinese.tags import corrected
from gec_lsp.lab.training.chinese.recipe import Pool
from gec_lsp.lab.training.chinese.samples import Sample, adjacent_groups

_UNITS, _STEPS, _RATE, _DECAY, _DROPOUT = 48, 400, 0.01, 2e-3, 0.3
# The pools that have mistakes at their real rate, and the weight of a row of any other.
_REAL: tuple[Pool, ...] = ("marked", "proofread", "flagged")
_ENRICHED = 0.25
# What those rows add to the log-odds. A fitted offset holds down the kinds that real rows lack.
_OFFSET = 1.0
_MATCHES = {KNOWN_SLIP, KNOWN_CONTEXT}


class JudgeExample(NamedTuple):
    evidence: Evidence
    right: bool
    is_real: bool


def judge_examples(
    rows: Iterable[tuple[Pool, Sample]], crfs: Crfs, proposer: Proposer
) -> Iterator[JudgeExample]:
    for pool, (text, mistakes) in rows:
        grammar, spelling = crfs(text, proposer.encoder.prediction(text))
        right = {corrected(text, group) for group in adjacent_groups(mistakes)}
        for proposal, evidence in candidates_with_evidence(
            text, grammar + spelling, listed(text), proposer
        ):
            fixed = replace(text, [(proposal.span, proposal.fix)])
            is_match = not _MATCHES.isdisjoint(evidence)
            if is_match and fixed not in right and (mistakes or pool not in _REAL):
                continue  # It may mend the mistake in another way, or one that has no label.
            yield JudgeExample(evidence, fixed in right, pool in _REAL)


def fit_judge(found: Sequence[JudgeExample], seed: int) -> Judge:
    """It returns a judge whose chances hold for real text.

    Other rows have far more mistakes. Their odds get an offset, which the judge does not keep.
    """
    torch.manual_seed(seed)
    names = sorted({name for case in found for name in case.evidence})
    rows = torch.from_numpy(table([case.evidence for case in found], names))
    right, enriched = torch.tensor([[float(x.right), not x.is_real] for x in found]).T
    weights, enriched = 1 - (1 - _ENRICHED) * enriched, enriched * (not enriched.all())
    # A rare yes or no is not blown up, or it would escape the decay.
    mean, scale = rows.mean(0), rows.std(0).clamp_min(0.3)
    inputs = (rows - mean) / scale
    hidden, output = nn.Linear(len(names), _UNITS), nn.Linear(len(names) + _UNITS, 1)
    optimiser = torch.optim.Adam([*hidden.parameters(), *output.parameters()], _RATE)
    schedule = torch.optim.lr_scheduler.LinearLR(optimiser, 1.0, 0.0, _STEPS)
    for _ in range(_STEPS):
        units = functional.dropout(hidden(inputs).relu(), _DROPOUT)
        odds = output(torch.cat([inputs, units], 1))[:, 0] + _OFFSET * enriched
        loss = functional.binary_cross_entropy_with_logits(odds, right, weights / weights.mean())
        decay = _DECAY / 2 * (hidden.weight.square().sum() + output.weight.square().sum())
        optimiser.zero_grad()
        torch.autograd.backward(loss + decay)
        optimiser.step()
        schedule.step()
    tensors = (mean, scale, hidden.weight.T, hidden.bias, output.weight[0], output.bias[0])
    return Judge(np.array(names), *(x.detach().numpy() for x in tensors))
