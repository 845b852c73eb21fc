"""The shell steps of action.yml, run as the runner runs them, with stand-ins for the programs."""

import os
import subprocess
from pathlib import Path

import pytest
import yaml

from tests.support.common import ROOT

STEPS = {x["id"]: x for x in yaml.safe_load((ROOT / "action.yml").read_bytes())["runs"]["steps"]}


@pytest.fixture
def step(tmp_path):
    def run(name, **values):
        assert values.keys() >= STEPS[name]["env"].keys()
        outputs = tmp_path / "outputs"
        outputs.write_text("")
        done = subprocess.run(
            ["bash", "--noprofile", "--norc", "-eo", "pipefail", "-c", STEPS[name]["run"]],
            env=os.environ | {"GITHUB_OUTPUT": str(outputs)} | values,
            cwd=tmp_path,
            capture_output=True,
            text=True,
        )
        pairs = (line.split("=", 1) for line in outputs.read_text().splitlines())
        return done.returncode, done.stdout.splitlines(), dict(pairs)

    return run


def program(path, status):
    """It prints its arguments."""
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(f'#!/bin/sh\nprintf "%s\\n" "$@"\nexit {status}\n')
    path.chmod(0o755)
    return str(path)


def test_it_installs_its_own_checkout_and_keys_the_cache_on_the_packs(step, tmp_path):
    runner = {"RUNNER_TEMP": str(tmp_path), "RUNNER_OS": "Linux", "RUNNER_ARCH": "X64"}
    python = program(tmp_path / "gec-lsp/bin/python", 0)
    status, words, outputs = step("install", PYTHON=python, GITHUB_ACTION_PATH=str(ROOT), **runner)
    assert (status, words[-3:]) == (0, ["install", "--quiet", str(ROOT)])
    assert outputs["command"] == str(Path(python).with_name("gec-lsp"))
    assert outputs["key"].removeprefix("gec-lsp-Linux-X64-").removesuffix("-").isdigit()


@pytest.mark.parametrize("since", ["", "origin/a $b"])
def test_inputs_stay_text_and_findings_fail_the_step(step, tmp_path, since):
    assert not any("${{" in x.get("run", "") for x in STEPS.values())
    command = program(tmp_path / "gec-lsp", 1)
    inputs = {"PATHS": "my docs\n-$HOME.md\n", "SINCE": since, "ARGS": "--exclude *"}
    status, words, _ = step("check", COMMAND=command, GEC_LSP_CACHE="", **inputs)
    flags = [f"--since={since}"] * bool(since) + ["--exclude", "*"]
    assert (status, words[3:]) == (1, [*flags, "--", "my docs", "-$HOME.md"])


def test_the_cache_is_saved_after_findings_and_anew_for_each_model(step, tmp_path):
    def key():
        status, _, outputs = step("built", GEC_LSP_CACHE=str(tmp_path), KEY="k-")
        assert status == 0
        return outputs.get("key")

    assert all("!cancelled()" in STEPS[name]["if"] for name in ("built", "save"))
    assert STEPS["save"]["with"]["path"] == STEPS["check"]["env"]["GEC_LSP_CACHE"]
    keys = [key()]
    for name in ("en-1", "zh-1"):
        program(tmp_path / name / "weights.bin", 0)
        keys.append(key())
    assert keys[0] is None
    assert keys[1] != keys[2] == key()
