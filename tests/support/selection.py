"""A pytest plugin that marks and orders the tests, and installs the tools that they need."""

import subprocess
from functools import cache
from pathlib import Path

import pytest
from filelock import FileLock

TESTS = Path(__file__).parents[1]

# A test is quick if it lies in one of these, and nothing below says otherwise.
QUICK = ("checking/", "cli/", "config/", "core/", "engines/", "lsp/", "prose/")
# These import torch, run a real model without one of the fixtures, or try many random texts.
SLOW = (
    "checking/test_checker.py",
    "cli/test_cli.py",
    "cli/commands/test_evaluate_command.py",
    "cli/commands/test_parse_command.py",
    "engines/chinese/test_chinese.py",
    "engines/english/sggec/",
    "engines/english/tagger/",
    "engines/english/test_english.py",
    "engines/english/test_snapshot.py",
    "prose/test_format_properties.py",
)
# A real model, a language server's process, or torch.
SLOW_FIXTURES = {"checker", "engine", "english", "start", "tiny_base"}
# These take minutes, so they start first, and short files fill the end of a parallel run.
LONGEST = (
    "clients/test_vscode.py",
    "pool/test_faults.py",
    "lab/training/",
    "test_docs.py",
    "packs/",
    "pool/",
)

# Each tool is a marker, and a name that tests/install takes.
EDITORS = ("neovim", "helix", "emacs", "vscode")
# Here a test needs the editors that its name has, or else those that its file's name has.
WITH_EDITORS, WITHOUT_EDITORS = ("clients/", "pool/"), {"clients/test_vscode_manifest.py"}
TOOLS_BY_PLACE = {"spacy": ("lab/", "cli/commands/test_evaluate_command.py"), "cluster": ("pool/",)}
TOOLS = (*EDITORS, *TOOLS_BY_PLACE)


def pytest_addoption(parser):
    parser.addoption("--install-tools", action="store_true", help="Install what a test needs.")


def pytest_configure(config):
    config.addinivalue_line(
        "markers", "quick: needs no real model, torch, server, editor or cluster"
    )
    config.addinivalue_line("markers", "slow: not quick")
    for tool in TOOLS:
        config.addinivalue_line("markers", f"{tool}: needs `tests/install {tool}`")


def pytest_ignore_collect(collection_path, config):
    """Merely importing the other files takes longer than many of the quick tests."""
    if config.option.markexpr == "quick" and collection_path.match("test_*.py"):
        return not _may_be_quick(_place(collection_path)) or None
    return None


def pytest_itemcollected(item):
    place = _place(item.path)
    tools = [tool for tool, places in TOOLS_BY_PLACE.items() if place.startswith(places)]
    if place.startswith(WITH_EDITORS) and place not in WITHOUT_EDITORS:
        tools += _editors(item.originalname) or _editors(item.path.stem)
    for tool in tools:
        item.add_marker(tool)
    slow = SLOW_FIXTURES & {*item.fixturenames} or _marked(item, "slow", *TOOLS)
    item.add_marker("quick" if _may_be_quick(place) and not slow else "slow")


def pytest_collection_modifyitems(items):
    def rank(item):
        place = _place(item.path)
        return [not place.startswith(x) for x in LONGEST], _may_be_quick(place)

    items.sort(key=rank)


@pytest.hookimpl(tryfirst=True)
def pytest_runtest_setup(item):
    if item.config.option.install_tools:
        for tool in _marked(item, *TOOLS):
            if error := _install(tool):
                pytest.fail(error, pytrace=False)


@cache
def _install(tool):
    (tools := TESTS.parent / ".tools").mkdir(exist_ok=True)
    with FileLock(tools / "install.lock"):  # Each of pytest-xdist's processes comes here.
        done = subprocess.run([TESTS / "install", tool], capture_output=True, text=True)
    return done.returncode and f"cannot install {tool}:\n{done.stdout}{done.stderr}"


def _editors(name):
    return [editor for editor in EDITORS if editor in name.split("_")]


def _marked(item, *names):
    return [name for name in names if item.get_closest_marker(name)]


def _place(path):
    return path.relative_to(TESTS).as_posix()


def _may_be_quick(place):
    return place.startswith(QUICK) and not place.startswith(SLOW)
