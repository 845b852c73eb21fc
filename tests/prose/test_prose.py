import re

import pytest

from gec_lsp.checking.findings import place
from gec_lsp.core.edit import Edit
from gec_lsp.core.text import STAND_IN
from gec_lsp.prose.formats.table import sentences
from gec_lsp.prose.sentences import LONGEST
from tests.support.common import fixed


def texts(source, format):
    return [sentence.text.replace(STAND_IN, "X") for sentence in sentences(source, format)]


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        ("One is\nwrapped. Two is not.", ["One is wrapped.", "Two is not."]),
        ("> Quoted and\r\n> wrapped.\r\n", ["Quoted and wrapped."]),
        ("Old line\rends.\r\rNext.", ["Old line ends.", "Next."]),
        ("\ufeff---\ntitle: a b\n---\n# Head {#id}\nBody.", ["a b", "Head", "Body."]),
        ("+++\ntitle = 'a b'\n+++\n\nBody.", ["a b", "Body."]),
        ("Call `f(x)` on the `Tree`s, or $n^2$.", ["Call X on the X, or X."]),
        ("A **very** [good](http://a.b 'tip') ~~pre~~view.", ["A very good view."]),
        ("See <https://a.b>, ![alt text](a.png) or [[Page]].", ["See X, X or X.", "alt text"]),
        ("```\ncode here\n```\n\n    more code\n\n<Demo>\nraw text\n</Demo>", []),
        ("| a b | c |\n|-|-|\n| d | e f |", ["a b", "c", "d", "e f"]),
        ("- [x] one\n  - two\n- three", ["one", "two", "three"]),
        ("Fish &amp; chips \\*cost\\* less.", ["Fish & chips *cost* less."]),
        ("It holds[^1] here.\n\n[^1]: A note.", ["It holds here.", "A note."]),
        ("Press <kbd>Ctrl C</kbd> to<br>stop.", ["Press X to stop."]),
        ("It holds^[In most cases.] here.", ["It holds here.", "In most cases."]),
        (
            "{{< note >}}\nMind it.\n{{< /note >}}\n:::tip Hi\nAnd this.\n:::",
            ["Mind it.", "And this."],
        ),
        ("{% highlight c %}\nint a;\n\nint b;\n{% endhighlight %}\nDone.", ["Done."]),
        ("> [!NOTE]\n> Mind it.", ["Mind it."]),
        ("A.\n\n<!-- gec: off -->\n\nB.\n\n<!-- gec: on -->\n\nC.", ["A.", "C."]),
        ("Yes <!-- gec: off --> no <!-- gec: on --> again", ["Yes", "again"]),
        ("Write `<!-- gec: off -->` there.\n\nNext.", ["Write X there.", "Next."]),
        (
            '<p align="center">\n  A <b>small</b> tool.\n</p>\nIt runs.',
            ["A small tool.", "It runs."],
        ),
        ("<details>\n<summary>Why</summary>\n\nIt is so.\n</details>", ["Why", "It is so."]),
        ("<div><pre>\nno words\n\n<div>\n```\nnor these\n```\n</div>", []),
        ("Put <name> in H<sub>2</sub>O<sup>1</sup> by <img src=a>.", ["Put X in X by X."]),
        ("| a |\n|-|\n| One<br>Two<ul><li>x</li></ul> |", ["a", "One", "Two", "x"]),
        ('!!! tip "Hi"\n\n    Mind\n    it.\n\n        code\n\nDone.', ["Mind it.", "Done."]),
        ('=== "Mac"\n    Use it.\n\n    ??? note\n        Or not.', ["Use it.", "Or not."]),
        ("> [!idea]- Our plan\n> We wait.", ["Our plan", "We wait."]),
        ("[![CI](a.svg)](b) ![v][c]\nA tool.\n\n[c]: d", ["A tool."]),
        ("**Hint**\nWe wait.", ["Hint", "We wait."]),
        ("Name: Ann  \nWe went to  \nRome.", ["Name: Ann", "We went to Rome."]),
        (":warning: Mind it.\n:+1: Good.", ["Mind it.", "Good."]),
        ("见[使用手册.md](a)。", ["见X。"]),
        ("Term\n: its sense", ["Term", "its sense"]),
        ("See [our site], [our site][] or [it][our site].\n\n[our site]: a", ["See X, X or it."]),
        ("Read [the rest][gone].", ["Read the rest."]),
        ("A ~~old~~ ==new== car :tada:.", ["A new car."]),
        ("So\n$$\na\n=\n\n+ b\n$$\nholds.", ["So X holds."]),
        ("\\[\na = b\n\\]\n\n\\begin{align}\na &= b\n\\end{align}", []),
        (r"Add \(n\) to \(f(a) + b\) \(if you can\).", ["Add X to X (if you can)."]),
        ("```sql\nAS $$\n```\nWe wait.\n```\n$$\n```", ["We wait."]),
        ("One.\n\n---\nTwo.\n\nThree.\n\n---\nFour.", ["One.", "Two.", "Three.", "Four."]),
        ("---\na: b c\n\n---\nBody.", ["Body."]),
        ("It holds [@ann, p. 3] in {ref}`a` %%check%% here. ^b1", ["It holds X in X here."]),
        (
            "[TOC]\n\nimport A from './a'\n\nSee ![a](b){ width=5 } at 10:30:15.",
            ["See X at 10:30:15."],
        ),
        ("Call send(req, [options]) on the file(s) of #todo.", ["Call X on the file(s) of X."]),
        ("A.\n\n[//]: # (gec: off)\n\nB.\n\n{/* gec: on */}\n\nC.", ["A.", "C."]),
        ("请**先关门。**再看[说明](安装 指南.md)。", ["请先关门。", "再看X。"]),
        ("Pears, plums etc. are here. It ends.", ["Pears, plums etc. are here.", "It ends."]),
    ],
)
def test_markdown(source, expected):
    assert texts(source, "markdown") == expected


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        ("We went to\nParis.\n\nThen home.", ["We went to Paris.", "Then home."]),
        ("Dear Mr Hill,\nThank you.", ["Dear Mr Hill,", "Thank you."]),
        ("Title\n=====\n- one\n  more\n2. two", ["Title", "one more", "two"]),
        ("> quoted and\n> wrapped", ["quoted and wrapped"]),
        ("A.\n# gec: off\nB.\n# gec: on\nC.", ["A.", "C."]),
        ("A  soft\u00adly\u00a0spaced\tline", ["A softly spaced line"]),
        ("Open https://a.b/c?d=e, ~/x/y or C:\\z.", ["Open X, X or C:X."]),
        ("Mail a.b@c.org about --force in lib/io.py.", ["Mail X about X in X."]),
        ("Set max_size, getName() and $HOME in `a b`.", ["Set X, X and X in X."]),
        ("Use *.py, mode=fast, ann/tool#12 or 3fa9c21.", ["Use X, X, X or X."]),
        (
            "天黑了，我们很快\n就回到家里，大家一起坐下来吃了一顿热热的晚饭。",
            ["天黑了，我们很快就回到家里，大家一起坐下来吃了一顿热热的晚饭。"],
        ),
        ("Try it:\ndef recieve(items):\n    give up\n\n    go on\nDone.", ["Try it:", "Done."]),
        ("import os\nfor (a = 0; a < b; a++) {\n}\ntotal = add(a, a)", []),
        ("We set it so that\nn = 5 holds (mostly)", ["We set it so that n = 5 holds (mostly)"]),
        ("Note(s) are free.", None),
        ("Read and/or write, e.g. a well-known U.S. law.", None),
    ],
)
def test_plain_text(source, expected):
    assert texts(source, "plaintext") == ([source] if expected is None else expected)


@pytest.mark.parametrize("format", ["plaintext", "markdown"])
@pytest.mark.parametrize(
    ("source", "expected"),
    [
        ("下雨了。你带伞了吗？！没有！", "下雨了。|你带伞了吗？！|没有！"),
        (
            "她说：“走吧。”我们就走了。（天黑了。）好。",
            "她说：“走吧。”|我们就走了。|（天黑了。）|好。",
        ),
        ('她说："走吧。"好。"行。"', '她说："走吧。"|好。|"行。"'),
        ("我读过《谁来了？》这本书。", "我读过《谁来了？》这本书。"),
        (
            "It rains. 下雨了。We stay.我们不走。pip 很快。",
            "It rains.|下雨了。|We stay.|我们不走。|pip 很快。",
        ),
        ("我们明天\r\n去学校，\n用 Go\n写“作\n业”\n吧。", "我们明天去学校，用 Go 写“作业”吧。"),
        ("下雨了。\u3000我们\u3000不走。", "下雨了。|我们 不走。"),
        ("「了解。」と彼は言った。雨です。", "「了解。」と彼は言った。|雨です。"),
        ("调用get_name函数和`f`方法读a.txt文件。", "调用X函数和X方法读X文件。"),
        ("输入/输出用TCP/IP协议和Node.js实现。", "输入/输出用TCP/IP协议和X实现。"),
        ("打开src/说明v2.md文件或 文档/目录.txt 吧。", "打开X文件或 X 吧。"),
        ("它在~/下载/照片，或/home/小王/a.txt里。", "它在X，或X里。"),
        ("见https://a.org/wiki/长城，或https://a.org了解。", "见X，或X了解。"),
        ("打开“会议记录.docx”，存为.txt文件。", "打开“X”，存为X文件。"),
        ("请看[[读书 笔记]]吧。", "请看X吧。"),
    ],
)
def test_chinese(source, expected, format):
    assert texts(source, format) == expected.split("|")


def test_chinese_titles_and_lists_in_plain_text():
    source = "通知\n明天上午全体同学到操场集合\n一、带水\n（2）带伞\n\u3000\u3000不要迟到"
    expected = ["通知", "明天上午全体同学到操场集合", "带水", "带伞", "不要迟到"]
    assert texts(source, "plaintext") == expected


def test_a_long_chinese_sentence_is_cut_at_a_comma():
    source = "风从山那边吹过来，" * 600 + "天就凉了。"
    pieces = texts(source, "plaintext")
    assert "".join(pieces) == source
    assert all(len(x) <= LONGEST and x[-1] in "，。" for x in pieces)


def test_a_long_sentence_is_checked_in_pieces():
    source = ", ".join(["the clause goes on and on"] * 100) + "."
    pieces = texts(source, "plaintext")
    assert " ".join(pieces) == source
    assert max(map(len, pieces)) <= LONGEST


def findings(source, *edits):
    """Each edit is (the sentence's text before it, what it replaces, the replacement, a code)."""
    (sentence,) = sentences(source, "markdown")
    made = []
    for before, old, new, code in edits:
        assert sentence.text.replace(STAND_IN, "X").startswith(before + old)
        made.append(Edit(len(before), len(before + old), (new,), code, "", 1.0))
    return place(source, sentence, made)


@pytest.mark.parametrize(
    ("source", "edit", "underlined", "result"),
    [
        ("I saw cat.", ("I saw", "", " a", "M:DET"), "cat", "I saw a cat."),
        ("I saw\ncat.", ("I saw", "", " a", "M:DET"), "cat", "I saw\na cat."),
        ("I saw [cat](u).", ("I saw", "", " a", "M:DET"), "saw", "I saw a [cat](u)."),
        ("Go `x` now.", ("Go", "", " to", "M:PREP"), "Go", "Go to `x` now."),
        ("Well I go.", ("Well", "", ",", "M:PUNCT"), "Well", "Well, I go."),
        ("*Well* I go.", ("Well", "", ",", "M:PUNCT"), " I", "*Well*, I go."),
        ("In `x` I go.", ("In X", "", ",", "M:PUNCT"), " I", "In `x`, I go."),
        ("Go to home.", ("Go", " to", "", "U:PREP"), "to ", "Go home."),
        ("Go to\nhome.", ("Go", " to", "", "U:PREP"), " to", "Go\nhome."),
        ("Go\nto home.", ("Go", " to", "", "U:PREP"), "to ", "Go\nhome."),
        # No fix can be made without swallowing markup or a line break.
        (
            "A **red big** car.",
            ("A ", "red big", "big red", "R:WO"),
            "red big",
            "A **big red** car.",
        ),
        ("A red *big* car.", ("A ", "red big", "big red", "R:WO"), "red *big", None),
        ("A red\nbig car.", ("A ", "red big", "big red", "R:WO"), "red\nbig", None),
    ],
)
def test_a_fix_leaves_markup_and_line_breaks(source, edit, underlined, result):
    (finding,) = findings(source, edit)
    assert source[finding.start : finding.end] == underlined
    assert (fixed(source, [finding]) if finding.replacements else None) == result


@pytest.mark.parametrize(
    ("edits", "result"),
    [
        ([("We ", "go", "went", "R:VERB"), ("We go", "", " to", "M:PREP")], "We went to work."),
        ([("We go", "", " to", "M:PREP"), ("We go", "", " the", "M:DET")], "We go to the work."),
    ],
)
def test_neighbouring_findings_apply_together(edits, result):
    assert fixed("We go work.", findings("We go work.", *edits)) == result


@pytest.mark.parametrize(
    ("source", "flagged"),
    [("we go.", True), ("we go", False), ("# we go.", False), ("- we go.\n\n- 1", False)],
)
def test_a_fragment_is_not_told_to_become_a_sentence(source, flagged):
    assert bool(findings(source, ("", "we", "We", "R:ORTH"))) == flagged


def test_a_heading_keeps_its_title_case():
    assert findings("# Known Limits", ("Known ", "Limits", "limits", "R:ORTH")) == []


@pytest.mark.parametrize(
    ("source", "result"),
    [
        ("天**太**很冷。", None),
        ("天[太](a)很冷。", None),
        ("`a`太`b`很冷。", None),
        ("天气\n太\n很冷。", None),
        ("天**太很**冷。", "天**很**冷。"),
        ("太**很**冷。", "**很**冷。"),
        ("天气\n太很冷。", "天气\n很冷。"),
    ],
)
def test_a_removal_leaves_no_empty_markup_or_line(source, result):
    before = texts(source, "markdown")[0].partition("太")[0]
    (finding,) = findings(source, (before, "太", "", "zh/redundant"))
    assert (fixed(source, [finding]) if finding.replacements else None) == result


@pytest.mark.parametrize(
    ("format", "source", "fixes"),
    [
        ("restructuredtext", "Use a egg\n=========", [0]),
        ("restructuredtext", "Use a egg\n==========", [1]),
        ("restructuredtext", "==========\n Use a egg\n==========", [0]),
        ("restructuredtext", "Use a egg or a owl\n===================", [1, 0]),
        ("restructuredtext", "Use a egg? Or a owl\n====================", [1, 0]),
        ("restructuredtext", "鸡蛋 a egg\n==========", [0]),
        ("python", 'def f():\n    """\n    Use a egg\n    ---------\n    """', [0]),
        ("markdown", "Use a egg\n=========", [1]),
    ],
)
def test_a_title_does_not_outgrow_its_underline(format, source, fixes):
    found = []
    for sentence in sentences(source, format):
        articles = re.finditer(r"\ba\b", sentence.text)
        found += place(
            source, sentence, [Edit(*x.span(), ("an",), "R:DET", "", 1) for x in articles]
        )
    assert [len(finding.replacements) for finding in found] == fixes
