"""A run's whole state in one safetensors file."""

import json
from dataclasses import dataclass, field
from pathlib import Path

import cattrs
import torch
from safetensors import SafetensorError, safe_open
from safetensors.torch import load_file, save_file

from gec_lsp.core.errors import CheckError
from gec_lsp.lab.training.english.models import Model
from gec_lsp.packs.architecture import Architecture
from gec_lsp.packs.manifest import Credit


@dataclass
class Position:
    """How far a run has come."""

    architecture: Architecture
    stage: int = 0
    round: int = 0
    progress: float = 0.0  # Through the stage, from 0 to 1.
    sentences: dict[str, int] = field(default_factory=dict)
    data: tuple[Credit, ...] = ()


def save(path: Path, position: Position, model: Model, optimiser: torch.optim.Optimizer) -> None:
    tensors = {f"model/{name}": x for name, x in model.state_dict().items()}
    for index, moments in optimiser.state_dict()["state"].items():
        tensors |= {f"optimiser/{index}/{name}": x for name, x in moments.items()}
    draft = path.with_suffix(".part")
    tensors = {name: x.cpu() for name, x in tensors.items()}
    save_file(tensors, draft, {"position": json.dumps(cattrs.unstructure(position))})
    draft.replace(path)


def read_position(path: Path) -> Position:
    try:
        with safe_open(path, "pt") as file:
            return cattrs.structure(json.loads(file.metadata()["position"]), Position)
    except (SafetensorError, KeyError, TypeError) as error:
        raise CheckError(f"{path} is not a checkpoint: {error}") from error


def restore(path: Path, model: Model, optimiser: torch.optim.Optimizer) -> None:
    weights, state = {}, optimiser.state_dict()
    for key, tensor in load_file(path).items():
        part, *names = key.split("/")
        if part == "model":
            weights[names[0]] = tensor
        else:
            state["state"].setdefault(int(names[0]), {})[names[1]] = tensor
    model.load_state_dict(weights)
    optimiser.load_state_dict(state)
