"""Fitting the judge, on the fixes that a pack proposes for sentences whose mistakes are known."""

from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

import numpy as np
import torch
from torch import nn
from torch.nn import functional

from gec_lsp.core.text import Span, replace
from gec_lsp.engines.chinese.confusions import listed
from gec_lsp.engines.chinese.evidence import Evidence
from gec_lsp.engines.chinese.judge import Judge, table
from gec_lsp.engines.chinese.proposals import Proposal, Proposer
from gec_lsp.engines.chinese.remedies import cases
from gec_lsp.engines.chinese.tagger import Crfs
from gec_lsp.engines.chinese.tags import corrected
from gec_lsp.lab.training.chinese.recipe import MISTAKEN, Pool
from gec_lsp.lab.training.chinese.samples import Sample, slips

_UNITS, _STEPS, _RATE, _DECAY, _DROPOUT = 48, 400, 0.01, 2e-3, 0.3
# Far more of these rows have a mistake than real sentences do, so a false alarm counts for more.
# So do people's own mistakes, beside the planted ones.
_FALSE_ALARM, _REAL = 3.0, 2.0


class Case(NamedTuple):
    evidence: Evidence
    right: bool
    weight: float


def _case(pool: Pool, sample: Sample, proposal: Proposal, evidence: Evidence) -> Case:
    text, mistakes = sample
    fixed = replace(text, [(proposal.span, proposal.fix)])
    near = Span(proposal.span.start - 2, proposal.span.end + 2)
    if not any(near.overlaps(Span(x.start, x.end + 1)) for x in mistakes):
        return Case(evidence, False, _FALSE_ALARM)
    right = any(fixed == corrected(text, slip) for slip in slips(mistakes))
    return Case(evidence, right, _REAL if pool in MISTAKEN else 1.0)


def cases_of(rows: Iterable[tuple[Pool, Sample]], crfs: Crfs, proposer: Proposer) -> Iterator[Case]:
    for pool, sample in rows:
        text = sample.text
        grammar, spelling = crfs(text, proposer.encoder.opinion(text))
        for proposal, evidence in cases(text, grammar + spelling, listed(text), proposer):
            yield _case(pool, sample, proposal, evidence)


def fit_judge(found: Sequence[Case], seed: int) -> Judge:
    torch.manual_seed(seed)
    names = sorted({name for case in found for name in case.evidence})
    rows = torch.from_numpy(table([case.evidence for case in found], names))
    right, weights = torch.tensor([[float(x.right), x.weight] for x in found]).T
    # A rare yes or no is not blown up, or it would escape the decay.
    mean, scale = rows.mean(0), rows.std(0).clamp_min(0.3)
    inputs = (rows - mean) / scale
    hidden, output = nn.Linear(len(names), _UNITS), nn.Linear(len(names) + _UNITS, 1)
    optimiser = torch.optim.Adam([*hidden.parameters(), *output.parameters()], _RATE)
    schedule = torch.optim.lr_scheduler.LinearLR(optimiser, 1.0, 0.0, _STEPS)
    for _ in range(_STEPS):
        units = functional.dropout(hidden(inputs).relu(), _DROPOUT)
        odds = output(torch.cat([inputs, units], 1))[:, 0]
        loss = functional.binary_cross_entropy_with_logits(odds, right, weights / weights.mean())
        decay = _DECAY / 2 * (hidden.weight.square().sum() + output.weight.square().sum())
        optimiser.zero_grad()
        torch.autograd.backward(loss + decay)
        optimiser.step()
        schedule.step()
    tensors = (mean, scale, hidden.weight.T, hidden.bias, output.weight[0], output.bias[0])
    return Judge(np.array(names), *(x.detach().numpy() for x in tensors))
