"""One process under torchrun. It trains, trains again from a checkpoint, and saves both models."""

import os
import shutil
import sys
from pathlib import Path

from safetensors.torch import save_file

from gec_lsp.lab.training.english import run
from gec_lsp.lab.training.english.recipe import read_recipe
from gec_lsp.lab.training.shared.schedule import CHECKPOINT

recipe, data, out = map(Path, sys.argv[1:])
run.fastest_precision = lambda: "fp32"


def report(line):
    print(line)
    if line.startswith("second:") and not (out / "cut").exists():
        (out / "cut").mkdir()
        shutil.copy(out / "whole" / CHECKPOINT, out / "cut")


for name in ("whole", "cut"):
    model = run.train(run.Run(read_recipe(recipe), [data], out / name, "", report))
    save_file(model.state_dict(), out / f"{name}-{os.environ['RANK']}.safetensors")
