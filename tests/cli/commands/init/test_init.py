import re
from dataclasses import replace
from pathlib import Path

import pytest

from gec_lsp.cli.commands.init.terms import Term, repeated_terms
from gec_lsp.cli.commands.init.word_lists import forms, word_lists
from gec_lsp.config.configuration import configure
from gec_lsp.config.dictionary import read_words
from gec_lsp.config.settings import Settings
from tests.support.command_line import write

pytestmark = pytest.mark.usefixtures("project")

DICTIONARY = Path(".gec-lsp/dictionary.txt")


def uses(word, count=3):
    return {f"We use the {word} for step {number}." for number in range(count)}


def test_it_writes_commented_settings_and_a_dictionary_with_no_model(gec, sent):
    write("docs/a.md", "\n\n".join([*uses("frobnix"), *uses("Zorbex"), *uses("`codeword`")]))
    write("a.py", "\n\n".join(f"# {x}" for x in uses("quuxer")))
    write(".gitignore", "build/")
    write("build/a.md", "\n\n".join(uses("ignorium")))
    write("cspell.json", '{"words": ["mux", "zorbex"]}')
    status, output, errors = gec("init")
    assert (status, errors, sent) == (0, "", [])
    assert "with 2 words from cspell.json, 2 repeated terms" in output
    assert read_words(DICTIONARY) == {"frobnix", "quuxer", "mux", "zorbex"}

    settings = Path("gec-lsp.toml")
    assert configure(settings).file == settings.absolute()
    write(settings, re.sub(r"(?m)^# (?=\w+ = )", "", settings.read_text("utf-8")))
    found = configure(settings)
    assert found.problems == ()
    baseline = str(Path(".gec-lsp/baseline.json").absolute())
    assert found.settings == replace(Settings(), cache=False, baseline=baseline)


@pytest.mark.parametrize("name", ["gec-lsp.toml", "pyproject.toml", "../gec-lsp.toml"])
def test_it_never_overwrites_or_shadows(gec, monkeypatch, name):
    write("inner/a.md", "\n\n".join([*uses("frobnix"), *uses("quuxer")]))
    monkeypatch.chdir("inner")
    write(name, "[tool.gec-lsp]\n" * (name == "pyproject.toml") + 'dialect = "british"')
    write(DICTIONARY, "quuxer")
    before = {x: x.read_bytes() for x in Path("..").rglob("*") if x.is_file()}
    status, output, _ = gec("init")
    assert {x: x.read_bytes() for x in Path("..").rglob("*") if x.is_file()} == before
    assert (status, "\nfrobnix  # 3 times\n" in output, "quuxer" in output) == (0, True, False)


def test_english_terms_are_repeated_unknown_and_no_misspellings():
    sentences = {
        *uses("frobnix", 5),
        *uses("frobinx"),
        *uses("Zorbex’s"),
        *uses("rarix", 2),
        *uses("colour"),
        *uses("recieve"),
        *uses("HTTPQ"),
        *uses("middlewear"),
        *(f"Das ist nicht die Datei {number}." for number in range(3)),
        "Frobnix is here.",
    }
    assert repeated_terms(sentences) == [
        Term("frobinx", 3, "frobnix"),
        Term("frobnix", 6),
        Term("middlewear", 3, "middleware"),
        Term("Zorbex", 3),
    ]


def test_chinese_terms_keep_together_in_any_context():
    sentences = {
        "我们用星枢引擎处理数据。",
        "星枢引擎的速度很快。",
        "请先安装星枢引擎。",
        "如果星枢引擎没有启动，请检查数据。",
        "他们的数据很多。",
    }
    assert repeated_terms(sentences) == [Term("星枢引擎", 4)]


VALE = "StylesPath = .github/styles\nVocab = Ours, Old\n\n[*.{md,rst}]\nBasedOnStyles = Vale\n"


@pytest.mark.parametrize(
    "files",
    [
        {".cspell.json": '\ufeff// Ours\n{"words": ["mux", "!hte"], "ignoreWords": ["Zed",],}'},
        {"cspell.config.yaml": "words: [mux, Zed]\nflagWords: [hte]"},
        {
            ".config/cSpell.json": '{"dictionaryDefinitions": [{"path": "../words.txt"}]}',
            "words.txt": "# Ours\r\n*mux*\r\nZed # a name\r\n!hte\r\n".encode("utf-16"),
        },
        {"package.json": '{"cspell": {"words": ["mux", "Zed"]}}'},
        {".codespellrc": "[codespell]\nignore-words-list = mux,\n  Zed\nskip = *.po,100%"},
        {"setup.cfg": "[codespell]\nignore-words = ours.txt", "ours.txt": "mux\nZed"},
        {
            "pyproject.toml": '[tool.codespell]\nignore-words-list = ["mux"]\n'
            '[tool.typos.default.extend-words]\nZed = "Zed"'
        },
        {
            "_typos.toml": '[default.extend-words]\nmux="mux"\nhte="the"\n'
            '[type.md.extend-identifiers]\nZed="Zed"'
        },
        {"Cargo.toml": '[workspace.metadata.typos.default.extend-words]\nmux="mux"\nZed="Zed"'},
        {
            ".vale.ini": VALE,
            ".github/styles/config/vocabularies/Ours/accept.txt": "(?i)MUX\npy.*\ntwo words",
            ".github/styles/config/vocabularies/Ours/reject.txt": "hte",
            ".github/styles/Vocab/Old/accept.txt": "Zed",
        },
        {".harper-dictionary.txt": "mux\nZed\n"},
        {".vscode/ltex.dictionary.en-US.txt": "mux\nhte\nZed\n-hte"},
        {
            ".vscode/settings.json": '{"cSpell.words": ["mux"], /* Ours */'
            ' "ltex.dictionary": {"en-GB": [":ours.txt"]}}',
            ".vscode/ours.txt": "Zed",
        },
    ],
    ids=lambda files: next(iter(files)),
)
def test_other_tools_words(files):
    for name, content in files.items():
        write(name, content)
    assert word_lists(Path(), pytest.fail).accepted == {next(iter(files)): ["mux", "Zed"]}


@pytest.mark.parametrize(
    ("pattern", "words"),
    [
        ("[Kk]ubelets?", "Kubelets Kubelet kubelets kubelet"),
        (r"\bungroup(?:s|ed)?\b", "ungroups ungrouped ungroup"),
        ("mux|de(mux(er)?|dup)", "mux demuxer dedup demux"),
        ("[ab]" * 40, ""),
    ],
)
def test_a_vale_pattern_gives_its_forms(pattern, words):
    assert sorted(forms(pattern)) == sorted(words.split())


def test_a_damaged_file_gets_a_line_and_nothing_comes_from_outside(gec):
    write("outside.txt", "private")
    write("inner/.codespellrc", "[codespell]\nignore-words = ../outside.txt")
    Path("inner/.harper-dictionary.txt").symlink_to("../outside.txt")
    write("inner/cspell.yaml", "words: [a")
    write("inner/cspell.json", '{"words": 1, "dictionaryDefinitions": [2]}')
    write("inner/typos.toml", 'default.extend-words.mux = "mux"')
    status, _, errors = gec("init", "inner")
    (line,) = errors.splitlines()
    assert (status, read_words("inner" / DICTIONARY)) == (0, {"mux"})
    assert line.startswith("gec-lsp: cspell.yaml: no words were taken from it")


def test_no_word_that_another_tool_forbids_is_accepted(gec):
    write("a.md", " ".join(x for y in ("frobnix", "Zorbex", "quuxly", "blarfo") for x in uses(y)))
    write("cspell.json", '{"words": ["!frobnix", "mux"], "flagWords": ["zorbex->zed", "quuxly:a"]}')
    write(".harper-dictionary.txt", "Zorbex")
    gec("init")
    assert read_words(DICTIONARY) == {"mux", "blarfo"}


def test_the_projects_majorities_become_house_terms(gec, rows):
    words = (*uses("RViz", 6), *uses("rviz"), *uses("email"), *uses("Docker"))
    write("a.md", "\n\n".join(words))
    write("b.md", "Send an e-mail from docker.")
    assert "with 2 house terms" in gec("init")[1]
    assert read_words(DICTIONARY) == {"RViz"}
    assert '# { word = "docker", replacement = "Docker" }' in Path("gec-lsp.toml").read_text(
        "utf-8"
    )
    assert [(x["code"], x["replacements"]) for x in rows("b.md")] == [("term/e-mail", ["email"])]
