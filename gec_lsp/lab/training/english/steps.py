"""One step of the optimiser: on a CPU's threads, on a GPU, or across several processes."""

from collections.abc import Sequence
from concurrent.futures import Executor

import torch
from torch import Tensor, nn
from torch.nn.attention import SDPBackend, sdpa_kernel
from torch.nn.parallel import DistributedDataParallel

from gec_lsp.engines.english.tagger.model import Tagger
from gec_lsp.engines.inference import default_precision
from gec_lsp.lab.training.english.examples import Example
from gec_lsp.lab.training.english.losses import detection_loss, joint_loss
from gec_lsp.lab.training.english.models import Model
from gec_lsp.lab.training.english.recipe import Optimiser, Recipe, Stage
from gec_lsp.lab.training.english.tagger.losses import tagging_loss
from gec_lsp.lab.training.english.trees import Trees
from gec_lsp.lab.training.english.world import World
from gec_lsp.lab.training.shared.precision import arithmetic
from gec_lsp.lab.training.shared.steps import PARTS, descend, parameters_of

# Not cuDNN's, which compiles a kernel for each new shape.
_ATTENTION = [SDPBackend.EFFICIENT_ATTENTION, SDPBackend.MATH]

Batch = Sequence[Example]


def parts_of_a_step(model: Model, world: World) -> int:
    threaded = world.size == 1 and world.device.type == "cpu" and not model.sizes.from_scratch
    return PARTS if threaded else 1


def make_optimiser(model: Model, adam: Optimiser) -> torch.optim.Optimizer:
    pretrained: Sequence[nn.Module]
    new: Sequence[nn.Module | None]
    if isinstance(model, Tagger):
        pretrained = (
            *model.stack[model.sizes.frozen_layers :],
            model.transform,
            model.transform_norm,
        )
        new = model.syntax, model.decoder, model.tree_correction, model.exits
        new = *new, model.word_head, model.gap_head
    else:
        pretrained = model.encoder, model.decoder, model.embedding, model.output
        new = model.syntax, model.copy, model.tree_correction, model.detection, model.guide
    groups = [
        {"params": [x for part in parts if part for x in part.parameters()], "scale": scale}
        for parts, scale in ((pretrained, 1.0), (new, adam.new_parts))
    ]
    return torch.optim.AdamW(groups, betas=adam.betas, weight_decay=adam.weight_decay, fused=True)


class _Objective(nn.Module):
    """DistributedDataParallel needs all that a step computes to be one `forward`."""

    def __init__(self, model: Model, recipe: Recipe, trees: Trees) -> None:
        super().__init__()
        self.model, self._recipe, self._trees = model, recipe, trees

    def forward(self, batch: Batch, stage: Stage) -> tuple[Tensor, float, int]:
        if self.model.device.type != "cuda":
            with arithmetic(self.model):
                return self._loss(batch, stage)
        reduced = default_precision("cuda") == torch.bfloat16
        with torch.autocast("cuda", torch.bfloat16, reduced), sdpa_kernel(_ATTENTION):
            return self._loss(batch, stage)

    def _loss(self, batch: Batch, stage: Stage) -> tuple[Tensor, float, int]:
        model, weights = self.model, self._recipe.losses
        if isinstance(model, Tagger):
            loss, surprisal, tokens = tagging_loss(model, batch, self._trees, weights)
        elif stage.detection_only:
            loss, surprisal, tokens = detection_loss(model, batch)
        else:
            loss, surprisal, tokens = joint_loss(model, batch, self._trees, weights)
        return loss / self._recipe.batch_subwords, surprisal, tokens


class Stepper:
    def __init__(
        self,
        model: Model,
        optimiser: torch.optim.Optimizer,
        recipe: Recipe,
        trees: Trees,
        world: World,
        threads: Executor,
    ) -> None:
        self.model, self.world, self.parts = model, world, parts_of_a_step(model, world)
        self.part_subwords = recipe.batch_subwords // self.parts
        self._optimiser, self._threads = optimiser, threads
        self._parameters = parameters_of(optimiser)
        self._objective: nn.Module = _Objective(model, recipe, trees)
        if world.size > 1:
            # A stage may leave either the detection head or all the rest unused.
            self._objective = DistributedDataParallel(
                self._objective,
                forward_sync_buffers=False,
                find_unused_parameters=model.sizes.detection or model.sizes.tagger,
            )

    def step(
        self, parts: Sequence[Batch], stage: Stage, rate: float, weight: float = 1.0
    ) -> tuple[float, int]:
        """It takes a step, and returns the surprisal and the tokens of this process's parts."""

        def gradients(batch: Batch) -> tuple[Sequence[Tensor | None], float, int]:
            loss, surprisal, tokens = self._objective(batch, stage)
            if self.parts > 1:
                found = torch.autograd.grad(loss, self._parameters, allow_unused=True)
                return found, surprisal, tokens
            (loss * weight).backward()  # This is what averages over the processes.
            return [x.grad for x in self._parameters], surprisal, tokens

        self._optimiser.zero_grad()
        found, surprisals, counts = zip(*self._threads.map(gradients, parts), strict=True)
        descend(self._optimiser, found, rate)
        return sum(surprisals), sum(counts)
