# ruff: noqa: F811

import dataclasses
import re

import numpy as np
import pytest
from click.testing import CliRunner

from gec_lsp import CheckError
from gec_lsp.cli.commands.ablate import ablate
from gec_lsp.lab.evaluation.english.errant_scores import Score
from gec_lsp.lab.training.english import ablation, steps
from gec_lsp.lab.training.english.recipe import read_recipe
from gec_lsp.lab.training.english.run import Run, train
from gec_lsp.packs.manifest import read_manifest
from tests.lab.training.test_training import M2, data, recipe_file, weights  # noqa: F401


def test_the_variants_differ_only_in_what_they_lack(recipe_file, data, tmp_path, monkeypatch):
    recipe = read_recipe(recipe_file)
    sizes = dataclasses.replace(recipe.architecture, detection_layers=1)
    first, second = (dataclasses.replace(x, sentences=12) for x in recipe.stages)
    train(
        Run(
            dataclasses.replace(recipe, architecture=sizes, stages=[first]),
            [data],
            tmp_path,
            "",
            print,
        )
    )
    lender, seen, joint_loss = tmp_path / "early", {}, steps.joint_loss

    def spy(model, batch, trees, losses):
        key = model.sizes.syntax_encoder, model.sizes.tree_correction, losses.tree
        seen.setdefault(key, []).extend((x.source.text, x.target.text) for x in batch)
        return joint_loss(model, batch, trees, losses)

    def score(pack):
        gain = {"full": 2, "tree": 1}.get(pack.name, 0)
        return [Score(1 + gain * (n % 3 > 0), 1, 2) for n in range(30)]

    monkeypatch.setattr(steps, "joint_loss", spy)
    monkeypatch.setattr("gec_lsp.lab.training.english.starting.train_parser", pytest.fail)
    recipe = dataclasses.replace(recipe, stages=(first, second))
    run = Run(recipe, [data], tmp_path / "out", "", print, parser_pack=lender)
    tables = ablation.ablate(run, [2, 3], 16, score)

    usual = 0.5, 0.1, 0.1
    assert list(seen) == [
        *((syntax, tree, usual) for syntax in (False, True) for tree in (False, True)),
        *((True, True, tree) for tree in [(0, 0.1, 0.1), (0.5, 0, 0.1), (0.5, 0.1, 0)]),
    ]
    [sentences] = {tuple(sorted(pairs)) for pairs in seen.values()}
    assert len(sentences) == 16
    lent, start, plain = map(weights, (lender, run.out / "start", run.out / "copy/copy"))
    assert not any(start[name].any() for name in start if name.endswith(".up"))
    heads = [name for name in lent if name.startswith(("parser.", "detection."))]
    assert all(np.allclose(lent[name], start[name]) for name in heads)
    assert all(np.allclose(lent[x], plain[x]) for x in heads if x.startswith("parser."))

    rows = [re.split(r"\s\s+", line) for line in tables[0].splitlines()[1:5]]
    assert rows[0] == ["Copy-Transformer", "50.0", "33.3", "45.5"]
    assert rows[2] == ["+ syntax-guided encoder", "50.0", "33.3", "45.5", "1.000"]
    assert rows[3] == ["SG-GEC", "70.0", "53.8", "66.0", "0.000 ***"]

    monkeypatch.setattr(steps, "joint_loss", pytest.fail)
    assert ablation.ablate(run, [3], 16, score) == tables[1:]
    with pytest.raises(CheckError, match="an ablation with other options"):
        ablation.ablate(run, [2], 18, score)


def test_the_command_trains_scores_and_prints_a_table(recipe_file, data, tmp_path, monkeypatch):
    monkeypatch.setitem(ablation.TABLES, 2, ablation.TABLES[2][::3])
    out = tmp_path / "out"
    arguments = ["--data", data, "--out", out, "--recipe", recipe_file, "--stage", "second"]
    arguments += ["--sentences", "4", "--table", "2", "--sample", "10"]
    result = CliRunner().invoke(ablate, arguments)
    assert "no file matches conll14" in str(result.exception)
    assert not out.exists()

    (data / "conll14").mkdir()
    (data / "conll14/official-2014.combined.m2").write_text(f"{M2}\n" * 8)
    result = CliRunner().invoke(ablate, arguments, catch_exceptions=False)
    assert re.match(
        r"Table 2, 10 sentences .*\nCopy-Transformer( +[\d.]+){3}\nSG-GEC( +[\d.]+){4}",
        result.stdout,
    )
    history = read_manifest(out / "full/full").training
    assert history.sentences == {"second": 4}
    assert history.command.startswith("gec-lsp ablate --data DATA --out OUT --sentences 4")
