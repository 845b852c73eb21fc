"""Marks, capitals and consistency, which need no model."""
# ruff: noqa: F811 (`start` is an imported fixture)

import json
import random

import pytest

from gec_lsp.checking.document import DocumentCheck
from gec_lsp.checking.findings import governor_of
from gec_lsp.checking.passes import capitals, chinese_marks, code_spacing, english_marks
from gec_lsp.checking.passes.words import word_list
from gec_lsp.checking.workers import Workers
from gec_lsp.config.configuration import Configuration
from gec_lsp.config.house_terms import read_term
from gec_lsp.config.settings import Settings
from gec_lsp.core.edit import Edit
from gec_lsp.engines.english.lexicon.spelling import Dictionary
from tests.support.common import fixed
from tests.support.editor import span, start  # noqa: F401

COLOURS = "Pick a colour. That colour is kept. Two colours clash. "
SPACED = "先用 Python 写脚本，再用 Docker 打包，最后交给 Jenkins 运行。"


def findings(text, format="markdown", words=(), in_chinese=False, **settings):
    configuration = Configuration(Settings(**settings), frozenset(words), in_chinese=in_chinese)
    return DocumentCheck(Workers(), text, format, configuration, only=lambda _: False).findings()


def check(text, expected="", format="markdown", **settings):
    """With nothing expected, the text is right. A fixed text always is."""
    assert fixed(text, findings(text, format, **settings)) == (expected or text)
    assert findings(expected or text, format, **settings) == []


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        example
        for module in (english_marks, chinese_marks, code_spacing, capitals)
        for rule in module.RULES
        for example in rule.examples.items()
    ],
)
def test_each_rules_examples(text, expected):
    check(text, expected)


def test_a_chinese_message_names_a_half_width_mark():
    text = '保存以后,窗口(主窗口)会关闭;点击"确定"以后:支持 a, b 和 c 吗?好!再见.'
    messages = [x.message for x in findings(text, in_chinese=True)]
    assert messages[0] == "这里应使用全角逗号，而不是半角逗号。"
    assert "这里应使用全角顿号，而不是半角逗号。" in messages and len(messages) == 11


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("注意: 先备份, 再升级. 然后重启!", "注意：先备份，再升级。然后重启！"),
        ("每个租户 (用户) 都有配额(见下表）。", "每个租户（用户）都有配额（见下表）。"),
        ("它支持 `a`, `b` 和 `c`, 但不支持别的。", "它支持 `a`、`b` 和 `c`，但不支持别的。"),
        ('请看"快速开始"一节。', "请看“快速开始”一节。"),
        ('請看"快速開始"這一節。', "請看「快速開始」這一節。"),
        ("**注意:** 先备份,\n再升级。", "**注意：** 先备份，\n再升级。"),
        ("设函数连续．则它可积．于是命题成立.", "设函数连续．则它可积．于是命题成立．"),
        ("设函数连续，则它可积. 它也有界. 于是命题成立.", ""),
        ("升级到 1.2.3 需要 1,000 元，在 10:30 用 a,b 填写 .as 文件。", ""),
        ("实例 (Instance) 的取值在 [0, 1) 或 (0, 1) 内……很好 :)", ""),
        ("用 , 分隔各项，见第 7. 节，例如 Hello, world 这句话。", ""),
        ("请访问 https://example.com , 然后登录。", ""),
        ("これは設定,です。", ""),
        ("它的名字如下。\n\n- Nacos，Dubbo。", ""),
    ],
)
def test_the_width_of_a_chinese_mark(text, expected):
    check(text, expected)


@pytest.mark.parametrize(
    ("format", "text", "expected"),
    [
        (
            "restructuredtext",
            "运行 ``a`` (见下文) ``b`` 即可。",
            "运行 ``a`` （见下文） ``b`` 即可。",
        ),
        ("html", "<p>It ends here.<br>Then it starts,<b>and</b> stops.</p>", ""),
        ("latex", "It holds~\\cite{a}, so $a , b$ is fine.", ""),
        ("gitcommit", "fix: 修复登录问题\n", ""),
        ("python", "# TODO: 修复登录问题\n", ""),
        (
            "plaintext",
            "\ufeffIf it is full,the job\r\nstops .\r\n",
            "\ufeffIf it is full, the job\r\nstops.\r\n",
        ),
    ],
)
def test_markup_and_what_tools_read_are_kept(format, text, expected):
    check(text, expected, format)


def test_a_notebooks_escapes_hide_no_mark():
    def notebook(text):
        return json.dumps({"nbformat": 4, "cells": [{"cell_type": "markdown", "source": [text]}]})

    text = notebook("先备份, 再升级。\n\nUse the`a`flag.")
    assert json.loads(fixed(text, findings(text, "jupyter"))) == json.loads(
        notebook("先备份，再升级。\n\nUse the `a` flag.")
    )


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("It is slow (at first.", "It is slow (at first)."),
        ("It is slow ((at first).", "It is slow (at first)."),
        ("It is slow (at first)) here.", "It is slow (at first) here."),
        ("It is slow [at first.", "It is slow [at first]."),
        ("It is slow [at first]] here.", "It is slow [at first] here."),
        ("It is slow [at first) here.", "It is slow [at first] here."),
        ("It is in ”fast“ mode.", "It is in “fast” mode."),
        ("它叫做“快速模式“，很好用。", "它叫做“快速模式”，很好用。"),
        ("他说：“好的。", "他说：“好的。”"),
        ("先保存（见下文。", "先保存（见下文）。"),
        ("Do this: 1) save it, and b) close it :) in (0, 1].", ""),
        ("It is slow (at first. It then speeds up).", ""),
        ("Run it (like this:\n\n    run\n\nand so on) twice.", ""),
        ('A 27" screen shows the "(" sign.', ""),
        ("“It was late.\n\n“We left.”", ""),
    ],
)
def test_brackets(text, expected):
    check(text, expected)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("It ships to norway on friday.", "It ships to Norway on Friday."),
        ("It is in Typescript, for MacOS.", "It is in TypeScript, for macOS."),
        ("代码托管在Gitlab上。", "代码托管在GitLab上。"),
        ('Install typescript, and set it to "english" for GITHUB IOs.', ""),
    ],
)
def test_capitals(text, expected):
    check(text, expected)


def test_no_listed_name_is_also_a_common_word():
    dictionary = Dictionary()
    assert [x for x in word_list("proper") if dictionary.knows(x.lower())] == []
    words = [x.title() for x in word_list("products") if dictionary.knows(x.lower())]
    # A typescript is a word too, but a rare one.
    assert [x for x in words if findings(f"{x} is here.")] == ["Typescript"]


@pytest.mark.parametrize(
    ("habit", "lapse", "expected"),
    [
        (COLOURS, "Colored text is fine.", "Coloured text is fine."),
        ("The center is centered. Centers vary. ", "Find the centre.", "Find the center."),
        ("A dataset is big. Load the dataset. Datasets vary. ", "Use data sets.", "Use datasets."),
        (
            "The end-effector grips the part. Move the end-effector. An end-effector is light. ",
            "The end effector is here.",
            "The end-effector is here.",
        ),
        ("Open RViz. Close RViz. RViz is slow. ", "Rviz is fine.", "RViz is fine."),
        ("Open RViz. Close RViz. RViz is slow. ", "See rviz.", "See RViz."),
        ("Use Docker. It is in Docker. Docker is big. ", "We like docker.", "We like Docker."),
        ("Ask Quillon. Quillon is in. Thank Quillon. ", "Pay Quilon.", "Pay Quillon."),
        ("注册账号。登录账号。删除账号。", "这个帐号很新。", "这个账号很新。"),
        (SPACED, "它也支持Rust语言。", "它也支持 Rust 语言。"),
        (SPACED.replace(" ", ""), "它也支持 Rust。", "它也支持Rust。"),
        ("A licence. My licence. Its licence. ", "We license a license.", "We license a licence."),
        # No inconsistency.
        (COLOURS, "A color is a color, or a color.", ""),
        (COLOURS, 'Click "color" in the Color Picker tool.\n\n> A color is set.', ""),
        ("A well-known tool. A well-known bug. A well-known fix. ", "It is well known.", ""),
        (
            "Use the command line. The command line is old. See a command line. ",
            "A command-line tool.",
            "",
        ),
        ("The setup is long. Skip the setup. A setup fails. ", "We set up a host.", ""),
        ("They resign. We resign. You resign. ", "Then re-sign the file.", ""),
        ("It is REST. Use REST. Try REST. ", "Read the rest.", ""),
        ("Use Docker. It is in Docker. Docker is big. ", "Now run docker build.", ""),
        ("Use Docker. It is in Docker. Docker is big. ", "See **docker** there.", ""),
        ("# Kubelet\n\nKubelet runs. Kubelet stops. ", "Restart the kubelet.", ""),
        ("Use a filter. A filter is fast. Add a filter.\n\n", "# Add a Filter", ""),
        ("Ask Łoś. Łoś is in. Thank Łoś. ", "See ŁOŚ.", ""),
        ("Ask Łoś. See Łoś. Thank Łoś. ", "Pay łoś.", "Pay Łoś."),
        ("Use ResNet. ResNet is deep. Train ResNet. ", "Try ResNeXt or ResNets.", ""),
        ("Ask Wei Zhong. Zhong is in. Thank Zhong. ", "Pay Qian Zheng.", ""),
        ("A remapping. My remapping. Its remapping. ", "We're mapping ports.", ""),
        ("See Austria. Austria is small. Visit Austria. ", "Visit Australia.", ""),
        ("其他人来了。其他事不管。还有其他书。", "尤其它很快。", ""),
        (SPACED, "它在2020年有3个版本。", ""),
    ],
)
def test_consistency(habit, lapse, expected):
    check(habit + lapse, expected and habit + expected)
    for finding in findings(text := habit + lapse):
        assert finding.code.startswith("consistency/") and not finding.safe
        assert governor_of(finding).end <= len(habit) and governor_of(finding).of(text).strip()


def test_only_sure_marks_are_safe():
    sure = "先备份, 再升级。\n\nIf it is full,the 22th job stops ."
    assert [x.safe for x in findings(sure)] == [True] * 4
    unsure = '填入主机:端口，再看"快速开始"。\n\nIt is on Github (at first. Check it with mypy .'
    assert [x.safe for x in findings(unsure)] == [False] * 6


def test_the_settings_have_their_say():
    check("它有3个Go版本。", "它有 3 个 Go 版本。", chinese_spacing="always")
    check(SPACED, SPACED.replace(" ", ""), chinese_spacing="never")
    check(COLOURS + "A color.", dialect="american")
    check(COLOURS + "A color. <!-- gec: ignore[consistency] -->")
    check("先备份,再升级。", languages=("en",))
    check(
        "Ask Quillon. Quillon is in. Thank Quillon. Pay Quilon on Github.",
        words=("Quilon", "Github"),
    )


def test_a_chinese_house_term_respects_word_boundaries():
    terms = (read_term({"word": "内存", "replacement": "主存"}),)
    check("国内存在这种内存条，内存很大。", "国内存在这种主存条，主存很大。", terms=terms)


@pytest.mark.parametrize(("word", "codes"), [("Github", ["R:ORTH"]), ("color", ["R:NOUN:NUM"])])
def test_a_pass_and_a_model_give_one_finding(monkeypatch, word, codes):
    def correct(self, pack, texts, report):
        edit = Edit(4, 4 + len(word), ("things",), "R:NOUN:NUM", "Wrong.", 1.0)
        return [(edit,) * text.startswith("Two " + word + " are") for text in texts]

    monkeypatch.setattr("gec_lsp.worker.client.Worker.correct", correct)
    text, configuration = f"{COLOURS}Two {word} are here.", Configuration(Settings(cache=False))
    done = DocumentCheck(Workers(), text, "markdown", configuration).finish(lambda *_: None)
    assert [x.code for x in done.findings()] == codes


def test_any_jumble_of_marks_gets_findings_that_lie_apart():
    rng = random.Random(0)
    pieces = [
        *',.;:?!()[]"“”，。（）、「」',
        *" " * 8,
        "the",
        "Then",
        "a",
        "1",
        "中文",
        "`x`",
        "the user(name)",
        "**",
        "\n",
    ]
    for _ in range(1000):
        text = "".join(rng.choices(pieces, k=rng.randint(1, 14)))
        found = findings(text, chinese_spacing=rng.choice(["always", "never"]))
        edges = [0, *(edge for x in found for edge in (x.start, x.end)), len(text)]
        assert edges == sorted(edges), text
        assert [x for x in fixed(text, found) if x.isalnum()] == [x for x in text if x.isalnum()]


@pytest.mark.parametrize("filler", [1, 2000], ids=["small", "large"])
def test_the_editor_follows_the_majority_from_afar(start, filler):
    def shown(version, line):
        """The line of the use that the only finding points at, once that is on `line`."""
        while [x["range"]["start"]["line"] for x in found] != [line]:
            found[:] = editor.diagnostics(version)
        return found[0]["relatedInformation"][0]["location"]["range"]["start"]["line"]

    editor, found = (
        start({"textDocument": {"publishDiagnostics": {"relatedInformation": True}}}),
        [],
    )
    last = 2 * filler + 2
    editor.open("A tint is a shade.\n\n" + "All is well here.\n\n" * filler + "Set the color.\n")
    editor.type(2, span(0, 0, 18), COLOURS)
    assert shown(2, last) == 0
    editor.type(3, span(0, 0, len(COLOURS)), "A colour. " + COLOURS.replace("colour", "color"))
    assert shown(3, 0) == 0
