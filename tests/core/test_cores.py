import os

import pytest

from gec_lsp.core import cores
from gec_lsp.engines import graph

V1 = {"cpu/cpu.cfs_period_us": "100000"}


@pytest.mark.parametrize(
    ("membership", "files", "expected"),
    [
        ("0::/", {}, 8),
        ("0::/", {"cpu.max": "max 100000"}, 8),
        ("0::/", {"cpu.max": "50000 100000"}, 1),
        ("0::/", {"cpu.max": "2000000 100000"}, 8),
        ("0::/a/b:c", {"a/b:c/cpu.max": "400000 100000", "a/cpu.max": "250000 100000"}, 3),
        ("3:cpuset:/\n2:cpu,cpuacct:/docker/a", V1 | {"cpu/cpu.cfs_quota_us": "200000"}, 2),
        ("2:cpu:/", V1 | {"cpu/cpu.cfs_quota_us": "-1"}, 8),
    ],
)
def test_affinity_and_quotas_limit_the_cores(tmp_path, monkeypatch, membership, files, expected):
    for name, text in (files | {"membership": membership}).items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(text + "\n")
    monkeypatch.setattr(cores, "_MEMBERSHIP", tmp_path / "membership")
    monkeypatch.setattr(cores, "_GROUPS", tmp_path)
    monkeypatch.setattr(os, "sched_getaffinity", lambda process: set(range(8)))
    assert cores.usable_cores() == expected


def test_onnxruntime_takes_no_more_threads_than_there_are_usable_cores(monkeypatch):
    from onnxruntime.datasets import get_example

    monkeypatch.setattr(os, "cpu_count", lambda: 64)
    monkeypatch.setattr(os, "sched_getaffinity", lambda process: {0})
    session = graph.Graph(get_example("mul_1.onnx"))._session
    assert session.get_session_options().intra_op_num_threads == 1
