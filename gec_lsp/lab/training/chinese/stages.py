"""Taking BERT through a recipe's stages, with a checkpoint to resume from."""

import json
from collections.abc import Callable
from dataclasses import asdict, dataclass, field
from pathlib import Path

from safetensors import safe_open
from safetensors.torch import load_file, save_file

from gec_lsp.lab.training.chinese.bert import Bert
from gec_lsp.lab.training.chinese.lessons import Lessons
from gec_lsp.lab.training.chinese.recipe import Stage, Tuning
from gec_lsp.lab.training.chinese.tuning import prepare, tune
from gec_lsp.lab.training.shared.schedule import CHECKPOINT, seconds_left


@dataclass
class Position:
    stage: int = 0
    progress: float = 0.0
    sentences: dict[str, int] = field(default_factory=dict)


def save(out: Path, model: Bert, position: Position) -> None:
    draft = out / f"{CHECKPOINT}.part"
    save_file(model.state_dict(), draft, {"position": json.dumps(asdict(position))})
    draft.replace(out / CHECKPOINT)


def restore(out: Path, model: Bert) -> Position:
    model.load_state_dict(load_file(out / CHECKPOINT))
    with safe_open(out / CHECKPOINT, "numpy") as saved:
        return Position(**json.loads(saved.metadata()["position"]))


def go_through(
    tuning: Tuning,
    model: Bert,
    position: Position,
    lessons: Callable[[Stage], Lessons],
    deadline: float,
    out: Path,
    report: Callable[[str], None],
) -> None:
    if tuning.stages[position.stage :]:
        report(f"tuning {prepare(model)}")
    while stages := tuning.stages[position.stage :]:
        stage = stages[0]
        seconds = seconds_left(stages, position.progress, deadline)
        for done, sentences, line in tune(model, lessons(stage), position.progress, seconds):
            position.progress = done
            position.sentences[stage.name] = position.sentences.get(stage.name, 0) + sentences
            save(out, model, position)
            report(line)
        position.stage, position.progress = position.stage + 1, 0.0
        save(out, model, position)
