"""Training at the paper's scale: in several processes, on a GPU, and in bounded memory."""
# ruff: noqa: F811

import dataclasses
import os
import random
import re
import socket
import subprocess
import sys
import tracemalloc
from concurrent.futures import ThreadPoolExecutor

import pytest
import torch
from safetensors.torch import load_file

from gec_lsp import Checker
from gec_lsp.engines.english.sggec.subwords import Subwords
from gec_lsp.lab.corpora.pairs import read_pairs
from gec_lsp.lab.corpora.prose import read_with_documents
from gec_lsp.lab.training.english.examples import rounds
from gec_lsp.lab.training.english.recipe import read_recipe
from gec_lsp.lab.training.english.run import Run, train
from gec_lsp.lab.training.english.sources import Row
from gec_lsp.lab.training.english.spool import ShuffledRows
from gec_lsp.lab.training.english.trees import Trees
from gec_lsp.lab.training.english.world import World
from gec_lsp.packs.manifest import read_manifest
from tests.lab.training.test_paper_preset import small_paper  # noqa: F401
from tests.lab.training.test_training import data, recipe_file  # noqa: F401
from tests.support.common import ROOT
from tests.support.runtimes import random_model

DETECTION = """
[[stages]]
name = "third"
detection_only = true
sentences = 20
share = 1
rate = [0.01, 0.01]
sources = [{ corpus = "essays", weight = 1 }]
"""


def losses(lines, stage):
    return [float(x) for x in re.findall(rf"{stage}: .* loss ([\d.]+)", "\n".join(lines))]


def test_two_processes_learn_the_same_weights_and_resume(recipe_file, data, tmp_path):
    # Each gets one of the two essays' sentences, so one process runs out of batches first.
    text = recipe_file.read_text().replace("sentences = 1300", "sentences = 600")
    recipe_file.write_text(f"round_sentences = 60\n{text}{DETECTION}")
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    loopback = {"GLOO_SOCKET_IFNAME": socket.if_indextoname(1), "CUDA_VISIBLE_DEVICES": ""}
    done = subprocess.run(
        [
            *(sys.executable, "-m", "torch.distributed.run", "--nproc-per-node=2"),
            *("--master-addr=127.0.0.1", f"--master-port={port}"),
            *(ROOT / "tests/support/teammate.py", recipe_file, data, tmp_path),
        ],
        env=os.environ | loopback,
        capture_output=True,
        text=True,
        timeout=600,
    )
    assert done.returncode == 0, done.stderr
    whole, _, _ = done.stdout.partition("resuming")
    found = losses([whole], "second")
    assert len(found) == 5  # Only the leader reports, and a round is of both their sentences.
    assert found[-1] < 0.7 * found[0]
    assert read_manifest(tmp_path / "whole/late").training.sentences["second"] == 600

    first, second, resumed = (
        load_file(tmp_path / f"{name}.safetensors") for name in ("whole-0", "whole-1", "cut-1")
    )
    assert all(torch.equal(first[name], second[name]) for name in first)
    assert all(torch.allclose(first[name], resumed[name], atol=1e-3) for name in first)


@pytest.mark.parametrize(("items", "shares"), [(7, ["036", "14", "25"]), (2, "010"), (0, [""] * 3)])
def test_a_team_shares_out_its_items(items, shares):
    found = ["".join(map(str, World(rank, 3).shard(range(items)))) for rank in range(3)]
    assert found == list(shares)


def test_each_process_has_its_own_sentences_and_few_parses_are_kept(
    tiny, recipe_file, data, monkeypatch
):
    monkeypatch.setattr("gec_lsp.lab.training.english.trees.KEPT", 5)
    (data / "wi/A.dev.gold.m2").write_text(
        "".join(f"S {n} cat\nA 1 2|||R|||cats|||R|||-|||0\n\n" for n in range(60))
    )
    recipe = dataclasses.replace(read_recipe(recipe_file), round_sentences=10)
    subwords, trees, seen = Subwords(tiny[0] / "tokenizer.json"), Trees(random_model(tiny)), []
    with ThreadPoolExecutor(1) as threads:
        for world in (World(0, 2), World(1, 2)):
            make = rounds(recipe, recipe.stages[1], [data], 1, subwords, trees, threads, world)
            for number in range(3):
                examples = make(number)
                assert len(trees) <= 15
                assert all(len(trees[x.target].heads) == 2 for x in examples)
                seen += [x.source.text for x in examples]
    assert sorted(seen) == sorted(f"{n} cat" for n in range(60))


def test_a_spool_shuffles_its_pairs_and_holds_none_in_memory(tmp_path):
    def pairs():
        return (Row(f"{n}\t{'é' * 200}", f" {n}\r") for n in range(5000))

    tracemalloc.start()
    spool = ShuffledRows(pairs(), random.Random(1), tmp_path)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 500_000  # The pairs are two megabytes.
    expected = list(pairs())
    random.Random(1).shuffle(expected)
    assert [spool[row] for row in range(len(spool))] == expected


@pytest.mark.parametrize(
    ("name", "row", "reader"),
    [
        ("a.m2", "S {}\n\n", read_pairs),
        ("a.tsv", "a\t{}\n", read_pairs),
        ("a.tsv", "123456789\t{}\n", lambda path: read_with_documents([path], "training")),
    ],
)
def test_a_corpus_is_never_whole_in_memory(tmp_path, name, row, reader):
    header = "source\ttarget\n" * row.startswith("a")
    (tmp_path / name).write_text(header + row.format("x" * 1000) * 2000)
    tracemalloc.start()
    count = sum(1 for _ in reader(tmp_path / name))
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert (count, peak < 500_000) == (2000, True)


@pytest.mark.skipif(not torch.cuda.is_available(), reason="needs a CUDA GPU")
@pytest.mark.parametrize("kind", ["adapters", "scratch"])
def test_it_trains_and_resumes_on_cuda(recipe_file, small_paper, data, tmp_path, kind):
    recipe_file.write_text(f"round_sentences = 200\n{recipe_file.read_text()}{DETECTION}")
    recipe, lines = read_recipe(recipe_file if kind == "adapters" else small_paper), []

    def interrupt(line):
        lines.append(line)
        if line.startswith("second:"):
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        train(Run(recipe, [data], tmp_path / "out", "", interrupt))
    assert train(Run(recipe, [data], tmp_path / "out", "", lines.append)).device.type == "cuda"
    found = losses(lines, "second")
    assert found[-1] < found[0] / 2
    with Checker(english_pack=str(tmp_path / "out/late")) as checker:
        assert checker.check("We eat.") == []
