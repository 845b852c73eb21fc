"""What tests/run installs for each selection, in a project whose installers only take notes."""

import shutil
import subprocess
import sys

import pytest

from tests.support.common import ROOT

PROJECT = {
    "prose/test_a.py": "def test_plain(): pass\ndef test_real(checker): pass\n",
    "lsp/test_b.py": "def test_what_helix_sends(): pass\n",
    "lab/test_c.py": "print('lab was imported')\ndef test_training(): pass\n",
    "pool/test_d.py": "def test_neovim_uses_it(): pass\n",
    "clients/test_helix_and_emacs.py": "def test_helix(): pass\ndef test_emacs(): pass\n",
    "clients/test_vscode.py": "def test_a_session(): pass\ndef test_another(): pass\n",
    "clients/test_vscode_manifest.py": "def test_schema(): pass\n",
    "conftest.py": "import pytest\n@pytest.fixture\ndef checker(): pass\n",
}
NOTE = 'echo "${0##*/} $*" >>"$NOTES"'


def program(path, body):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(f"#!/bin/sh\n{body}\n")
    path.chmod(0o755)


@pytest.fixture
def call(tmp_path):
    for name in ("pyproject.toml", "tests/run", "tests/install", "tests/path.sh"):
        (tmp_path / name).parent.mkdir(exist_ok=True)
        shutil.copy(ROOT / name, tmp_path / name)
    # Only the scripts' own utilities are on PATH, so this machine seems to have no tool.
    (tmp_path / "bin").mkdir()
    for name in ("bash", "cmp", "cp", "dirname", "ln", "mkdir"):
        (tmp_path / "bin" / name).symlink_to(shutil.which(name))

    def call(*command):
        (notes := tmp_path / "notes").write_text("")
        environment = {"PATH": str(tmp_path / "bin"), "NOTES": str(notes)}
        environment["PYTEST_DISABLE_PLUGIN_AUTOLOAD"] = "1"
        done = subprocess.run(
            command, cwd=tmp_path, env=environment, capture_output=True, text=True
        )
        return done.returncode, done.stdout + done.stderr, notes.read_text().splitlines()

    return call


@pytest.fixture
def run(call, tmp_path):
    plugin = {"support/selection.py": (ROOT / "tests/support/selection.py").read_text()}
    for name, text in (PROJECT | plugin).items():
        (tmp_path / "tests" / name).parent.mkdir(exist_ok=True)
        (tmp_path / "tests" / name).write_text(text)
    program(tmp_path / ".venv/bin/pytest", f'exec "{sys.executable}" -m pytest "$@"')
    program(tmp_path / ".venv/bin/python", "")
    program(tmp_path / "tests/install", 'echo "$1" >>"$NOTES"')
    return lambda *arguments: call("tests/run", *arguments)


@pytest.mark.parametrize(
    ("arguments", "passed", "tools"),
    [
        ([], 10, "cluster emacs helix neovim spacy vscode"),
        (["tests/prose", "tests/clients/test_vscode_manifest.py"], 3, ""),
        (["-k", "test_emacs or test_a_session"], 2, "emacs vscode"),
        (["-m", "neovim"], 1, "cluster neovim"),
    ],
)
def test_a_tool_is_installed_once_and_only_for_selected_tests(run, arguments, passed, tools):
    status, output, installed = run(*arguments)
    assert (status, installed[0], sorted(installed[1:])) == (0, "python", tools.split()), output
    assert f" {passed} passed" in output


def test_the_quick_tests_install_no_tool_and_import_no_slow_file(run):
    status, output, installed = run("-m", "quick", "-s")
    assert (status, installed) == (0, ["python"])
    assert "2 passed, 1 deselected" in output and "lab was imported" not in output


def test_a_tool_that_cannot_be_installed_fails_its_own_tests(run, tmp_path):
    program(tmp_path / "tests/install", '[ "$1" != helix ] || { echo "no room"; exit 2; }')
    status, output, _ = run("tests/clients")
    assert status == 1 and "4 passed, 1 error" in output and "no room" in output


def test_the_longest_files_start_first_and_the_quick_ones_last(run):
    files = [x.partition(":")[0] for x in run("--collect-only", "-q")[1].split() if "::" in x]
    assert files[:3] == ["tests/clients/test_vscode.py"] * 2 + ["tests/pool/test_d.py"]
    assert files[-1] == "tests/prose/test_a.py"


@pytest.mark.parametrize("failing", ["bin/micromamba", ".venv/bin/pip"])
def test_an_installer_that_fails_shows_its_output_and_is_named(call, tmp_path, failing):
    for name in ("micromamba", "apt-get", "npm", "chromium", "ip", "unshare"):
        program(tmp_path / "bin" / name, "")
    program(tmp_path / ".venv/bin/pip", "")
    program(tmp_path / failing, "echo no room; exit 3")
    status, output, _ = call("tests/install")
    assert status == 3 and "no room" in output
    assert f"exit status 3 from {failing.removeprefix('bin/')}" in output


def test_on_a_bare_machine_everything_is_installed_and_python_only_once(call, tmp_path):
    for name in ("micromamba", "apt-get", "npm", "find", "python"):
        program(tmp_path / "bin" / name, NOTE)
    program(tmp_path / "bin/id", "echo 0")
    program(tmp_path / ".venv/bin/pip", f'{NOTE}\n[ "$1" != show ]')
    status, output, notes = call("tests/install")
    assert status == 0, output
    wanted = ".[dev] nvim helix emacs code-server chromium npm spacy-model iproute2 util-linux"
    assert [x for x in wanted.split() if x not in " ".join(notes)] == []
    assert call("tests/install", "python")[2] == []
    with (tmp_path / "pyproject.toml").open("a") as file:
        file.write("\n")
    assert call("tests/install", "python")[2]
