"""The shell steps of action.yml, run as the runner runs them, with stand-ins for the programs."""

import os
import re
import subprocess
import tomllib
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


def test_in_a_container_python_finds_its_library_and_git_trusts_the_checkout(step, tmp_path):
    python = Path(program(tmp_path / "gec-lsp/bin/python", 0))
    program(tmp_path / "gec-lsp/lib/libpython.so", 0)
    python.write_text(
        '#!/bin/sh\ntest -e "${LD_LIBRARY_PATH%%:*}/libpython.so" || exit 127\n'
        "git config safe.directory || true"
    )
    runner = {"RUNNER_TEMP": str(tmp_path), "GITHUB_ACTION_PATH": str(ROOT)}
    status, _, outputs = step("install", PYTHON=str(python), **runner)
    assert status == 0
    values = dict.fromkeys(STEPS["check"]["env"], "") | {"GITHUB_WORKSPACE": "/checkout"}
    values |= {"COMMAND": str(python), "LD_LIBRARY_PATH": outputs["libraries"]}
    assert step("check", **values)[:2] == (0, ["/checkout"])


def test_each_hook_names_the_pythons_that_it_needs():
    project = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]
    first, beyond = map(int, re.findall(r"3\.(\d+)", project["requires-python"]))
    for hook in yaml.safe_load((ROOT / ".pre-commit-hooks.yaml").read_bytes()):
        assert f"Python 3.{first} to 3.{beyond - 1}" in hook["description"]


@pytest.mark.parametrize("since", ["", "origin/a $b"])
def test_inputs_stay_text_and_findings_fail_the_step(step, tmp_path, since):
    assert not any("${{" in x.get("run", "") for x in STEPS.values())
    command = program(tmp_path / "gec-lsp", 1)
    inputs = {"PATHS": "my docs\n-$HOME.md\n", "SINCE": since, "ARGS": "--exclude *"}
    status, words, _ = step(
        "check", COMMAND=command, GEC_LSP_CACHE="", LD_LIBRARY_PATH="", **inputs
    )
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
