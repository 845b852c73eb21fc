"""The code actions, through the server with a fake model."""
# ruff: noqa: F811 (`start` is an imported fixture)

import json

import pytest

from tests.support.editor import CAPABLE, DIAGNOSTICS, MESSAGE, URI, span, start  # noqa: F401
from tests.support.fake_model import make_pack

TEXT = "The kids is at teh gate. We saw teh dog.\n"
SVA, SPELL = "R:VERB:SVA", "R:SPELL"


def edits(edit):
    found = edit["changes"][URI] if "changes" in edit else edit["documentChanges"][0]["edits"]
    return [(x["range"]["start"]["character"], x["newText"]) for x in found]


def wait_for(editor, codes):
    """Waits until these are the codes on show."""
    while [x["code"] for x in editor.sent(DIAGNOSTICS)[-1]["diagnostics"]] != codes:
        editor.next(DIAGNOSTICS)


@pytest.fixture
def project(tmp_path):
    (tmp_path / "project/docs").mkdir(parents=True)
    return tmp_path / "project"


def opened(start, project, text=TEXT, **options):
    editor, uri = (
        start(options=options, params={"rootUri": project.as_uri()}),
        (project / "docs/a.md").as_uri(),
    )
    editor.open(text, uri)
    editor.diagnostics(1, uri)
    return editor, uri


def test_every_action_in_a_client_with_no_optional_capabilities(start):
    editor = start()
    editor.open(TEXT)
    editor.diagnostics()
    actions = editor.actions(span(0, 16))
    assert [(x["title"], edits(x["edit"]) if "edit" in x else None) for x in actions] == [
        ("Change to ‘the’", [(15, "the")]),
        ("Change to ‘ten’", [(15, "ten")]),
        ("Fix this sentence", [(9, "are"), (15, "the")]),
        ("Fix the whole document", [(9, "are"), (15, "the"), (32, "the")]),
        ("Add ‘teh’ to your dictionary", None),
        ("Ignore this finding at ‘teh’", None),
        ("Switch off spelling everywhere", None),
        ("Pause checking in this file", None),
    ]
    assert [x.get("isPreferred", False) for x in actions] == [True] + [False] * 7
    assert editor.execute("gec-lsp.fixDocument", URI) == actions[3]["edit"]
    editor.choose("Switch off spelling everywhere", span(0, 16))
    wait_for(editor, [SVA])
    assert not [x for x in editor.seen if "method" in x and "id" in x]


def test_the_fix_commands_wait_for_the_check_and_make_one_edit(start):
    editor = start(CAPABLE, BATCH_SECONDS=0.2)
    editor.open(TEXT)
    editor.execute("gec-lsp.fixSentence", URI, {"line": 0, "character": 25})
    editor.choose("Fix the whole document", span(0, 9))
    assert [edits(x["edit"]) for x in editor.sent("workspace/applyEdit")] == [
        [(32, "the")],
        [(9, "are"), (15, "the"), (32, "the")],
    ]
    editor.execute("gec-lsp.fixSentence", URI, {"line": 1, "character": 0})
    assert editor.sent(MESSAGE)[-1]["message"] == "gec-lsp: there is nothing to fix"


@pytest.mark.parametrize(
    ("title", "file"),
    [
        ("your dictionary", "user/dictionary.txt"),
        ("the project’s dictionary", "project/.gec-lsp/dictionary.txt"),
    ],
)
def test_adding_a_word(start, project, tmp_path, title, file):
    editor, uri = opened(start, project)
    editor.choose(f"Add ‘teh’ to {title}", span(0, 16), uri)
    wait_for(editor, [SVA])
    assert (tmp_path / file).read_text() == "teh\n"


def test_two_servers_add_words_at_once(start, tmp_path):
    editors = [start(), start()]
    for number in range(20):
        for name, editor in zip("ab", editors, strict=True):
            command = {"command": "gec-lsp.addWord", "arguments": [URI, f"{name}{number}", "user"]}
            editor.send(id=f"add{number}", method="workspace/executeCommand", params=command)
    for editor in editors:
        for _ in range(20):
            editor.until(lambda message: "result" in message)
    words = (tmp_path / "user/dictionary.txt").read_text().split()
    assert sorted(words) == sorted(f"{name}{number}" for name in "ab" for number in range(20))


@pytest.mark.parametrize("folder", ["user", "project/.gec-lsp"])
def test_an_ignored_finding_stays_ignored_when_moved_and_after_a_restart(
    start, project, tmp_path, folder
):
    if folder != "user":
        (project / "gec-lsp.toml").touch()
    editor, uri = opened(start, project)
    editor.choose("Ignore this finding at ‘teh’", span(0, 16), uri)
    wait_for(editor, [SVA, SPELL])
    assert json.loads((tmp_path / folder / "ignored.json").read_text())["format"] == 1
    editor, _ = opened(start, project, "# New\n\n" + TEXT.replace("at teh", "at\nteh"))
    (published,) = editor.sent(DIAGNOSTICS)
    assert [x["range"] for x in published["diagnostics"]] == [span(2, 9, 11), span(3, 17, 20)]


def test_switching_off_a_code_makes_the_projects_file(start, project):
    editor, uri = opened(start, project, ignore=[])
    editor.choose("Switch off subject–verb agreement for this project", span(0, 9), uri)
    wait_for(editor, [SPELL, SPELL])
    assert (project / "gec-lsp.toml").read_text() == 'ignore = ["agreement"]\n'


def test_an_untrusted_workspace_names_no_path_and_gets_no_file(start, project):
    (project / "words.txt").write_text("teh\n")
    (project / "gec-lsp.toml").write_text('dictionaries = ["words.txt"]\nignore = ["R:VERB"]\n')
    editor, uri = opened(start, project, untrusted_workspace=True)
    wait_for(editor, [SPELL, SPELL])
    assert "dictionaries is never read from an untrusted" in editor.sent(MESSAGE)[0]["message"]
    assert not [x for x in editor.actions(span(0, 16), uri) if "project" in x["title"]]
    editor.execute("gec-lsp.addWord", uri, "teh", "project")
    assert "not in a trusted project" in editor.sent(MESSAGE)[-1]["message"]


def test_a_reader_of_chinese(start, tmp_path):
    pack = make_pack(tmp_path / "pack", "zh")
    editor = start(options={"chinese_pack": pack}, params={"locale": "zh-TW"})
    editor.open("这是我的帐号。")
    assert [x["message"] for x in editor.diagnostics()] == ["有误。"]
    assert [x["title"] for x in editor.actions(span(0, 4))][:3] == [
        "改为“账”",
        "将“的帐”加入用户词典",
        "将“帐号”加入用户词典",
    ]
    editor.choose("将“我的帐号”加入用户词典", span(0, 2, 6))
    wait_for(editor, [])
