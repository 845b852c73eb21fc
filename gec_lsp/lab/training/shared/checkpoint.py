"""A run's whole state in one safetensors file."""

import json
from pathlib import Path
from typing import TypeVar

import cattrs
from safetensors import SafetensorError, safe_open
from safetensors.torch import load_file, save_file
from torch import nn
from torch.optim import Optimizer

from gec_lsp.core.errors import CheckError
from gec_lsp.lab.training.shared.schedule import Position

P = TypeVar("P", bound=Position)


def save(
    path: Path, position: Position, model: nn.Module, optimiser: Optimizer | None = None
) -> None:
    tensors = dict(model.state_dict())
    for index, moments in optimiser.state_dict()["state"].items() if optimiser else ():
        tensors |= {f"optimiser/{index}/{name}": x for name, x in moments.items()}
    draft = path.with_suffix(".part")
    tensors = {name: x.cpu() for name, x in tensors.items()}
    save_file(tensors, draft, {"position": json.dumps(cattrs.unstructure(position))})
    draft.replace(path)


def read_position(path: Path, kind: type[P]) -> P:
    try:
        with safe_open(path, "pt") as file:
            return cattrs.structure(json.loads(file.metadata()["position"]), kind)
    except (SafetensorError, KeyError, TypeError, cattrs.BaseValidationError) as error:
        raise CheckError(f"{path} is not a checkpoint of this kind: {error}") from error


def restore(path: Path, model: nn.Module, optimiser: Optimizer | None = None) -> None:
    weights, state = {}, optimiser.state_dict() if optimiser else {}
    for key, tensor in load_file(path).items():
        match key.split("/"):
            case ["optimiser", index, name]:
                state["state"].setdefault(int(index), {})[name] = tensor
            case [*_, name]:
                weights[name] = tensor
    model.load_state_dict(weights)
    if optimiser:
        optimiser.load_state_dict(state)
