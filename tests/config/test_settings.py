"""Settings files and their layers, dictionaries, and the other files that users keep."""

import json
import re
import tomllib

import pytest

from gec_lsp.config.configuration import configure
from gec_lsp.config.dictionary import add_word, read_words, respells_accepted
from gec_lsp.config.ignored import ignore_finding, key_of, read_ignored
from gec_lsp.config.settings import DESCRIPTIONS, Settings
from gec_lsp.config.sources import flags, read_layer, switch_off
from gec_lsp.config.user_files import rewrite
from gec_lsp.core.edit import Edit
from gec_lsp.core.errors import CheckError
from tests.support.common import ROOT
from tests.support.fake_model import make_pack

SAVED_AS = [("utf-8", ""), ("utf-8", "\ufeff"), ("utf-16-le", "\ufeff"), ("utf-16-be", "\ufeff")]


@pytest.fixture(autouse=True)
def write(tmp_path, monkeypatch):
    monkeypatch.setenv("GEC_LSP_CONFIG", str(tmp_path / "user"))

    def written(name, text):
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_bytes(text if isinstance(text, bytes) else text.encode())
        return tmp_path / name

    return written


def test_the_docs_list_every_setting_with_its_default():
    page = (ROOT / "docs/settings.md").read_text(encoding="utf-8")
    rows = re.findall(r"^\| `([a-z_]+)` \| `(.+?)` \| (.+) \|$", page, re.MULTILINE)
    assert [name for name, _, _ in rows] == list(DESCRIPTIONS)
    assert all(meaning.startswith(DESCRIPTIONS[name][:-1]) for name, _, meaning in rows)
    defaults = tomllib.loads("\n".join(f"{name} = {value}" for name, value, _ in rows))
    assert Settings(**flags(**defaults).values) == Settings()


def test_later_layers_win_and_lists_of_exceptions_add_up(write, tmp_path):
    write("user/gec-lsp.toml", 'dialect = "british"\nseverity = "hint"\nworker_command = ["w"]')
    write("gec-lsp.toml", 'check_on = "save"')
    file = write(
        "p/pyproject.toml",
        '[tool.gec-lsp]\nseverity = "error"\nsensitivity = "low"\nignore = ["M:"]',
    )
    write("p/q/pyproject.toml", "[tool.other]")
    editor = read_layer({"sensitivity": "normal", "severity": None, "ignore": ["U:"]}, tmp_path)
    found = configure(tmp_path / "p/q/a.md", editor, flags(sensitivity="high", dialect=None))
    assert (found.file, found.problems) == (file, ())
    assert found.settings == Settings(
        "high", dialect="british", ignore=("M:", "U:"), severity="error", worker_command=("w",)
    )


def test_paths_are_relative_to_the_file_that_names_them(write, tmp_path):
    pack = make_pack(tmp_path / "p/mine", "zh")
    write("p/words/a.txt", "kubelet # a comment\n\n# another\nC#\n")
    write("p/.gec-lsp/dictionary.txt", "etcd")
    write(
        "p/gec-lsp.toml",
        'dictionaries = ["words/a.txt"]\nchinese_pack = "mine"\nenglish_pack = "open"\n'
        'exclude = ["/old/", "*.txt", "!keep.txt"]',
    )
    found = configure(tmp_path / "p/docs/a.md")
    assert (found.words, found.problems) == ({"kubelet", "C#", "etcd"}, ())
    assert (found.settings.chinese_pack, found.settings.english_pack) == (pack, "open")
    names = ["old/a.md", "docs/old/a.md", "docs/a.txt", "keep.txt"]
    assert [configure(tmp_path / "p" / x).excluded for x in names] == [True, False, True, False]
    untrusted = configure(tmp_path / "p/docs/a.md", trusted=False)
    assert (untrusted.words, untrusted.settings.chinese_pack) == (set(), "open")


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ('sensitivity = "loud"', "sensitivity must be low, normal or high, not 'loud'"),
        ('languages = ["fr"]', "languages must be a list, with each item en or zh, not ['fr']"),
        ('ignore = "R:"', "ignore must be a list"),
        ('ignore = [""]', "a non-empty string"),
        ("idle_minutes = nan", "idle_minutes must be a number"),
        ("cache = 1", "cache must be true or false"),
        ('check-on = "save"', "there is no setting 'check-on': try check_on"),
        ('english_pack = "nowhere"', "english_pack: nowhere is not a pack"),
        ('worker_command = ["w"]', "worker_command is never read from a project's files"),
        ('worker_url = "http://localhost"', "worker_url is never read from a project's files"),
    ],
)
def test_a_bad_entry_gets_one_message_and_the_rest_apply(write, tmp_path, line, message):
    file = write("gec-lsp.toml", f'{line}\ndialect = "british"')
    found = configure(tmp_path / "a.md")
    (problem,) = found.problems
    assert problem.startswith(f"{file}: ") and message in problem
    assert found.settings == Settings(dialect="british")


@pytest.mark.parametrize(
    ("name", "data", "message"),
    [
        ("gec-lsp.toml", "dialect = \n", "line 1"),
        ("pyproject.toml", "[tool.gec-lsp]\ndialect = \n", "line 2"),
        (".gec-lsp/dictionary.txt", "账号".encode("gbk"), "save it as UTF-8"),
        (".gec-lsp/dictionary.txt", "word".encode("utf-16-le"), "save it as UTF-8"),
        (".gec-lsp/ignored.json", "<<<<<<< HEAD", "damaged"),
        (".gec-lsp/ignored.json", '{"format": 2}', "newer format"),
    ],
)
def test_a_file_that_cannot_be_read_is_named_and_never_overwritten(
    write, tmp_path, name, data, message
):
    file = write(name, data)
    before = file.read_bytes()
    (problem,) = configure(tmp_path / "a.md").problems
    assert str(file) in problem and message in problem
    with pytest.raises(CheckError, match=file.name):
        {".toml": switch_off, ".txt": add_word, ".json": ignore_finding}[file.suffix](file, "x")
    assert file.read_bytes() == before


@pytest.mark.parametrize(("encoding", "mark"), SAVED_AS)
@pytest.mark.parametrize("end", ["\n", "\r\n"])
def test_a_write_keeps_all_else(write, tmp_path, encoding, mark, end):
    def saved(text):
        return (mark + text.replace("\n", end)).encode(encoding)

    words = write("real.txt", saved("# Names\nZoë\n账号"))
    words.chmod(0o640)
    (link := tmp_path / "link.txt").symlink_to(words)
    for word in ("etcd", "Zoë", "etcd"):
        add_word(link, word)
    assert words.read_bytes() == saved("# Names\nZoë\n账号\netcd\n")
    assert (read_words(link), words.stat().st_mode & 0o777) == ({"Zoë", "账号", "etcd"}, 0o640)

    text = '# Ours\n[tool.gec-lsp]\nignore = ["M:"]  # Why\n\n[tool.other]\na = 1\n'
    file = write("pyproject.toml", saved(text))
    switch_off(file, "U:DET")
    assert file.read_bytes() == saved(text.replace('"M:"', '"M:", "U:DET"'))
    assert configure(tmp_path).settings.ignore == ("M:", "U:DET")
    assert {x.name for x in tmp_path.iterdir()} == {
        "real.txt",
        "link.txt",
        "pyproject.toml",
        "user",
    }


@pytest.mark.parametrize("word", ["", "two\nlines", "# comment", "\ud800"])
def test_what_is_not_a_word_is_refused(tmp_path, word):
    with pytest.raises(CheckError, match="not a word"):
        add_word(tmp_path / "words.txt", word)


def marked(text, code=""):
    start, end = text.index("["), text.index("]") - 1
    return Edit(start, end, (), code, "", 1), text.replace("[", "").replace("]", "")


@pytest.mark.parametrize(
    ("text", "code", "suppressed"),
    [
        ("[Kubelet] runs.", "R:SPELL", True),
        ("The [kubelet’s] log.", "R:SPELL", True),
        ("Use [neovim].", "R:ORTH", False),
        ("Use pre-[comit] now.", "R:SPELL", True),
        ("Two [kubelet] run.", "R:NOUN:NUM", False),
        ("The [kubelets] run.", "R:SPELL", False),
        ("我的[帐]号丢了。", "zh/spelling", True),
        ("我的帐[]号丢了。", "zh/missing", True),
        ("我的[]帐号丢了。", "zh/missing", False),
        ("我的[帐号]帐号丢了。", "zh/redundant", False),
        ("我的[帐]户丢了。", "zh/spelling", False),
    ],
)
def test_a_word_suppresses_only_its_respelling(text, code, suppressed):
    assert (
        respells_accepted(*marked(text, code), {"kubelet", "Neovim", "pre-comit", "帐号"})
        == suppressed
    )


def test_ignored_findings_of_format_1_keep_their_keys(write):
    key = key_of(*marked("Last week all the kids [is] at the old school."))
    assert key == key_of(*marked("Today all the kids [is] at the old farm!")) == "2f6037d68e0c786a"
    assert key != key_of(*marked("Last week all the kids [is] at a school."))
    file = write("ignored.json", json.dumps({"format": 1, "findings": ["z"], "note": "kept"}))
    ignore_finding(file, key)
    assert (read_ignored(file), json.loads(file.read_text())["note"]) == ({key, "z"}, "kept")


@pytest.mark.parametrize(
    ("locale", "environment", "chinese"),
    [
        ("zh-cn", {"LANG": "C"}, True),
        ("en", {"LANG": "zh_CN.UTF-8"}, False),
        (None, {"LC_ALL": "", "LC_MESSAGES": "zh_TW", "LANG": "C"}, True),
        (None, {"LC_ALL": "C", "LANG": "zh_CN.UTF-8"}, False),
    ],
)
def test_the_readers_language(monkeypatch, locale, environment, chinese):
    for name, value in environment.items():
        monkeypatch.setenv(name, value)
    assert configure(None, locale=locale).in_chinese == chinese


def test_a_write_keeps_mixed_line_ends(write):
    path = write("words.txt", "one\r\ntwo\n")
    add_word(path, "three")
    assert path.read_bytes() == b"one\r\ntwo\nthree\n"


def test_a_write_does_not_part_a_file_from_its_hard_links(write, tmp_path):
    path = write("words.txt", "one\n")
    (tmp_path / "other.txt").hardlink_to(path)
    with pytest.raises(CheckError, match=r"cannot change .*words\.txt: its other hard links"):
        add_word(path, "two")
    assert path.samefile(tmp_path / "other.txt")


def test_a_write_does_not_undo_a_save_that_took_no_lock(write):
    path = write("words.txt", "one\n")

    def slow(text):
        path.write_text("one\ntwo\n")
        return text + "three\n"

    with pytest.raises(CheckError, match="changed meanwhile"):
        rewrite(path, slow)
    assert read_words(path) == {"one", "two"}
