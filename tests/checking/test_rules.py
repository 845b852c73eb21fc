"""A project's own rules, from its settings file to findings, with the fake model."""
# ruff: noqa: F811 (`start` is an imported fixture)

import json
import re
import tomllib
from dataclasses import replace

import pytest
from click.testing import CliRunner

from gec_lsp.checking.document import DocumentCheck
from gec_lsp.checking.workers import Workers
from gec_lsp.cli.commands.check import check
from gec_lsp.config.configuration import configure
from gec_lsp.config.sources import flags, read_layer
from gec_lsp.core.codes import SKIPPED
from gec_lsp.core.edit import Edit
from gec_lsp.lsp.window import Parsed, window
from tests.support import fake_model
from tests.support.common import ROOT, fixed
from tests.support.editor import span, start  # noqa: F401

TERMS = r"""
terms = [
  { word = "whitelist", replacement = "allowlist" },
  { word = "Github", replacement = "GitHub" },
  { word = "npm", replacement = "npm" },
  { word = "node.js", replacement = "Node.js" },
  { word = "VS", replacement = "VS Code" },
  { word = "e-mail", replacement = "message" },
  { word = "log in to", replacement = "sign in to" },
  { word = "master", replacement = "main", except = ["master's degree"] },
  { word = "simply", replacement = "" },
  { word = "research", replacement = "R&D" },
  { word = "link", replacement = ["URL", "address"] },
  { word = "bandana", replacement = "bana" },
  { word = "kubelet", replacement = "node agent", code = "jargon" },
  { word = "obviously", message = "It may not be." },
  { word = "登陆", replacement = "登录", except = "登陆舰" },
  { pattern = '(?i)\bblack ?list(s|ed)?\b', replacement = "denylist$1" },
  { pattern = '(\d+)个G', replacement = '\1 吉字节' },
  { pattern = 'see .* here|z*', replacement = "see $$" },
]
"""
MIXED = "The kids is in teh room.\n\n我买了一书。"


@pytest.fixture
def asked(monkeypatch):
    """The sentences that have reached a worker. Its confidence is between two thresholds."""
    found = []

    def correct(self, pack, texts, report):
        found.extend(texts)
        answers = fake_model.correct(self, pack, texts, report)
        return [tuple(replace(x, confidence=0.85) for x in edits) for edits in answers]

    monkeypatch.setattr("gec_lsp.worker.client.Worker.correct", correct)
    return found


@pytest.fixture
def project(tmp_path, monkeypatch, asked):
    """Writes the settings of a project in the current folder."""
    monkeypatch.chdir(tmp_path)
    packs = "".join(
        f"{name}_pack = '{fake_model.make_pack(tmp_path / code, code)}'\n"
        for name, code in (("english", "en"), ("chinese", "zh"))
    )
    return lambda text: (tmp_path / "gec-lsp.toml").write_text(packs + text, "utf-8")


def findings(text, *layers, path="a.md", format="markdown", locale="en"):
    configuration = configure(path, *layers, locale=locale)
    assert not configuration.problems
    return DocumentCheck(Workers(), text, format, configuration).finish(lambda *_: None).findings()


def codes(*arguments, **named):
    return [x.code for x in findings(*arguments, **named)]


def run(*arguments, text):
    return CliRunner().invoke(check, [*arguments, "-"], text, catch_exceptions=False)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Whitelist it on Github.", "Allowlist it on GitHub."),
        ("# THE WHITELIST", "# THE ALLOWLIST"),
        ("# Get it from NPM", "# Get it from npm"),
        ("A whitelist is an e-mail, or an link.", "An allowlist is a message, or a URL."),
        ("It runs on node.js in VS.", "It runs on Node.js in VS Code."),
        ("Use the master, with a master’s degree.", "Use the main, with a master’s degree."),
        ("Simply run it, or simply stop it simply.", "Run it, or stop it."),
        ("It is a simply odd one.", "It is an odd one."),
        ("Black lists are blacklisted.", "Denylists are denylisted."),
        ("请在Github上登陆，别管登陆舰。", "请在GitHub上登录，别管登陆舰。"),
        ("它需要8个G的内存。", "它需要8 吉字节的内存。"),
        ("The kids is on the whitelist.", "The kids are on the allowlist."),
        ("Ask the kubelet for a bandana.", "Ask the node agent for a bana."),
        ("So see that here.", "So see $."),
    ],
)
def test_house_terms_are_fixed_for_good(project, text, expected):
    project(TERMS)
    assert fixed(text, findings(text)) == expected
    assert findings(expected) == []


@pytest.mark.parametrize(
    "text",
    [
        "It is whitelisted by the webmaster, on github.",
        "Open `whitelist`, master.py, whiteList or <https://Github.com/master>.",
        "So see `that` here.",
        "Npm is here.",
        "It is on Github. <!-- gec: ignore[term/github] -->",
        "<!-- gec: off[terms] -->\n\nIt is on Github.",
    ],
)
def test_what_no_house_term_touches(project, text):
    project(TERMS)
    assert findings(text) == []


def test_a_terms_finding(project):
    project(TERMS)
    found = findings("Obviously, log in\nto a link or a **whitelist**.\n\n请登陆。", locale="zh")
    assert [(x.code, x.message, x.replacements) for x in found] == [
        ("term/obviously", "It may not be.", ()),
        ("term/log-in-to", "This project writes ‘sign in to’, not ‘log in to’.", ()),
        ("term/link", "This project writes ‘URL’, not ‘link’.", ("a URL", "an address")),
        ("term/whitelist", "This project writes ‘allowlist’, not ‘whitelist’.", ()),
        ("term/登陆", "本项目用“登录”，不用“登陆”。", ("登录",)),
    ]
    assert findings("It is research.", format="latex")[0].replacements == (r"R\&D",)
    assert codes("Ask the kubelet.", flags(ignore=["term/jargon"])) == ["R:SPELL"]


@pytest.mark.parametrize(
    ("format", "replacement", "written"),
    [
        ("html", "<TBD> R&D&nbsp;", "&lt;TBD&gt; R&amp;D&nbsp;"),
        ("markdown", "<TBD> *a* _b_ c_d|e `<f>`", r"&lt;TBD&gt; \*a\* \_b\_ c_d\|e `<f>`"),
        ("mdx", "<TBD>", "&lt;TBD&gt;"),
        ("jupyter", "<TBD>", "&lt;TBD&gt;"),
        ("plaintext", "<TBD>", "<TBD>"),
    ],
)
def test_a_replacement_stays_text(project, format, replacement, written):
    project(f"terms = [{{ word = 'todo', replacement = '{replacement}' }}]")
    text = "The date is todo for now."
    if format == "jupyter":
        text = f'{{"cells": [{{"cell_type": "markdown", "source": "{text}"}}]}}'
    assert [x.replacements for x in findings(text, format=format)] == [(written,)]


def test_a_sentence_that_was_not_checked_is_never_hidden(project, monkeypatch):
    project(TERMS)
    edit = Edit(0, 14, (), SKIPPED, "Not checked.", 1.0)
    monkeypatch.setattr("gec_lsp.worker.client.Worker.correct", lambda *_: [(edit,)])
    assert codes("Use Github now", flags(select=["terms", "tense"])) == [SKIPPED, "term/github"]


@pytest.mark.parametrize(
    ("settings", "expected"),
    [
        ('select = ["agreement", "zh/"]', ["R:VERB:SVA", "zh/missing"]),
        ('select = ["R:"]\nignore = ["spelling"]', ["R:VERB:SVA"]),
        ("min_confidence = 0.85", ["R:VERB:SVA", "R:SPELL", "zh/missing"]),
        ("min_confidence = 0.86", []),
        ('sensitivity_by_code = { spelling = "low" }', ["R:VERB:SVA", "zh/missing"]),
        (
            'sensitivity_by_code = { agreement = "high", "R:" = "low" }',
            ["R:VERB:SVA", "zh/missing"],
        ),
        ('sensitivity = "low"\nsensitivity_by_code = { "zh/" = "normal" }', ["zh/missing"]),
        ("skip_patterns = ['t.h', '^我.*']", ["R:VERB:SVA"]),
    ],
)
def test_settings_choose_the_findings(project, settings, expected):
    project(settings)
    assert codes(MIXED) == expected


def test_a_packs_threshold_for_a_code_follows_that_codes_sensitivity(project, tmp_path):
    thresholds = {"low": 0.95, "normal": 0.8, "high": 0.6, "low R:SPELL": 0.5}
    manifest = {"format": 1, "language": "en", "calibration": {"thresholds": thresholds}}
    (tmp_path / "en/manifest.json").write_text(json.dumps(manifest))
    project('sensitivity_by_code = { "R:" = "low" }')
    assert codes(MIXED) == ["R:SPELL", "zh/missing"]


def test_overrides_apply_by_path_and_flags_still_win(project):
    project("""
        sensitivity_by_code = { agreement = "high" }
        [[overrides]]
        paths = ["drafts/", "!drafts/good.md"]
        sensitivity = "low"
        [[overrides]]
        paths = ["*.txt"]
        sensitivity_by_code = { spelling = "high" }
        terms = [{ word = "room" }]
    """)
    assert len(codes(MIXED)) == len(codes(MIXED, path="drafts/good.md")) == 3
    assert codes(MIXED, path="drafts/a.md") == ["R:VERB:SVA"]
    assert codes(MIXED, path="drafts/a.txt") == ["R:VERB:SVA", "R:SPELL", "term/room"]
    assert len(codes(MIXED, flags(sensitivity="normal"), path="drafts/a.md")) == 3


def test_an_override_gives_an_untrusted_project_no_more_say(project):
    project('[[overrides]]\npaths = ["*"]\ndictionaries = ["a"]\nworker_command = ["w"]')
    settings = configure("a.md", trusted=False).settings
    assert (settings.dictionaries, settings.worker_command) == ((), ())


def test_the_settings_reach_the_latex_reader(project):
    project("latex_commands = { '\\emph' = 'skip' }\nlatex_environments = { 'quote*' = 'skip' }")
    text = r"It is \emph{teh} one. \begin{quote}The kids is here.\end{quote}"
    assert codes(text, format="latex") == []


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ('terms = ["a"]', "terms, entry 1: it must be a table"),
        ('terms = { a = "b" }', "terms must be a list, with each item a table"),
        ('terms = [{ word = "a", replace = "b" }]', "no 'replace': try replacement"),
        ('terms = [{ word = "a", pattern = "b" }]', "either a word or a pattern"),
        ('terms = [{ word = "a", replacement = 1 }]', "replacement must be a string"),
        ('terms = [{ word = "a", replacement = "b\\n" }]', "must be on one line"),
        ('terms = [{ word = "a", replacement = ["", "b"] }]', "must be the only one"),
        ('terms = [{ word = "--" }]', "give it a code"),
        ('terms = [{ pattern = "a", replacement = "$1" }]', "no group for $1"),
        ('terms = [{ pattern = "\\ba" }]', "put a pattern in single quotes"),
        ("skip_patterns = ['(?<!a)b']", "no lookaround"),
        ("skip_patterns = ['a', '(']", "entry 2: '(' is not a pattern: missing )"),
        ("skip_patterns = ['\\pL{50}']", "too large"),
        ("skip_patterns = [1]", "a non-empty string"),
        ("min_confidence = 90", "from 0 to 1"),
        ("sensitivity_by_code = { tense = 'off' }", "each value low, normal or high"),
        ("latex_commands = ['a']", "each value skip, name or text"),
        ("overrides = [{ sensitivity = 'low' }]", "whose paths are a list"),
        ("overrides = [{ paths = ['a'], cache = true }]", "cache cannot be set for some paths"),
        ("overrides = [{ paths = ['a'], select = ['tens'] }]", "select: 'tens' matches no code"),
        ("ignore = ['term/b']\nterms = [{ word = 'abc' }]", "'term/b' matches no code"),
    ],
)
def test_a_bad_rule_gets_one_message(project, settings, message):
    project(settings)
    result = run(text=MIXED)
    (line,) = [x for x in result.stderr.splitlines() if "gec-lsp.toml: " in x]
    assert message in line and result.exit_code == (1 if settings.startswith("ignore") else 2)


def test_the_docs_examples_are_valid(tmp_path):
    examples = re.findall(r"```toml\n(.*?)```", (ROOT / "docs/rules.md").read_text("utf-8"), re.S)
    assert examples and not any(read_layer(tomllib.loads(x), tmp_path).problems for x in examples)


def test_the_flags(project, asked):
    project(TERMS)
    result = run("--fix", "--select", "terms", text="The kids is on Github.")
    assert (result.stdout, result.exit_code, asked) == ("The kids is on GitHub.", 0, [])
    result = run("--format=json", "--select", "spelling, agreement", text=MIXED)
    assert [x["code"] for x in json.loads(result.stdout)] == ["R:VERB:SVA", "R:SPELL"]
    result = run("--min-confidence", "0.9", "--ignore", "R:ORHT", text=MIXED)
    assert "ignore: 'R:ORHT' matches no code: try R:ORTH" in result.stderr
    assert result.exit_code == 0


def test_a_narrowed_run_does_not_take_the_rest_of_a_baseline_for_mended(project, tmp_path):
    project("")
    (tmp_path / "a.md").write_text(MIXED, "utf-8")
    assert CliRunner().invoke(check, ["--write-baseline", "old.json"]).exit_code == 0
    narrowed = ["a.md", "--baseline", "old.json", "--select", "spelling"]
    assert "prune" not in CliRunner().invoke(check, narrowed).stderr
    assert "removed 0 " in CliRunner().invoke(check, [*narrowed, "--prune-baseline"]).stderr


def test_a_later_term_replaces_an_earlier_one(project):
    project(TERMS)
    (finding,) = findings("On Github.", flags(terms=[{"word": "Github", "replacement": "Gitea"}]))
    assert finding.replacements == ("Gitea",)


def test_a_directives_unknown_code_gets_a_warning_but_an_example_does_not(project):
    project("")
    text = "Write `gec: off[CODE]`.\n\n<!-- gec: off[tense, speling] -->\n\nIt is fine."
    result = run("--input-format=markdown", text=text)
    assert ":3:22: 'speling' matches no code: try spelling" in result.stderr
    assert (result.stderr.count("matches no code"), result.exit_code) == (1, 0)


def test_house_terms_outlast_a_broken_model(project, tmp_path):
    project(TERMS)
    (tmp_path / "en/broken").touch()
    result = run("--fix", text="The kids is on Github.")
    assert (result.stdout, result.exit_code) == ("The kids is on GitHub.", 2)


def test_the_server_shows_fixes_and_drops_a_term_while_its_model_is_broken(
    project, tmp_path, start
):
    project(TERMS)
    (tmp_path / "en/broken").touch()
    editor, uri = start(), (tmp_path / "a.md").as_uri()
    editor.open("It is on Github. <!-- gec: ignore[speling] -->", uri)
    assert editor.codes(1, uri) == ["term/github", "directive"]
    (edit,) = editor.action("Change to ‘GitHub’", span(0, 10), uri)["edit"]["changes"][uri]
    assert edit == {"range": span(0, 9, 15), "newText": "GitHub"}
    editor.type(2, span(0, 17, 46), "<!-- gec: ignore -->", uri)
    assert editor.codes(2, uri) == []


def test_an_edit_is_not_checked_apart_from_a_directive_that_reaches_it(project):
    project("skip_patterns = ['ACME']")
    body = "".join(f"Part {number} is of ACME here.\n\n" for number in range(400))
    for opening, apart in (("", True), ("<!-- gec: off[spelling] -->\n\n", False)):
        text = opening + body
        whole = DocumentCheck(Workers(), text, "markdown", configure("a.md"))
        parsed = Parsed(text, whole.outline, whole.context_dependent, whole.options)
        assert bool(window(parsed, text.replace("Part 300", "Teh 300"), "markdown")) == apart
