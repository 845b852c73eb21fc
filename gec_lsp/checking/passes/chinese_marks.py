"""Doubled marks, stray spaces and a few misplaced marks in Chinese. `widths.py` has the rest."""

from collections.abc import Iterator

from gec_lsp.checking.passes.prose import Found, Prose
from gec_lsp.checking.passes.rules import Match, Rule, after, apply_rules, before, never, pattern
from gec_lsp.checking.passes.words import is_quoted
from gec_lsp.core.codes import CHINESE_PUNCTUATION

_STRENGTH = "、，：；。？！"
_REFERS = pattern("[参參][见見阅閱考]|[详詳][见見]|查看")
_AMONG_CHINESE = pattern("[^!-~§] [^!-~§]")
_WIDENED = str.maketrans(",.;:", "，。；：")


def _strongest(match: Match) -> str:
    return max(match[0].replace(" ", "").translate(_WIDENED), key=_STRENGTH.index)


def _is_doubled(match: Match) -> bool:
    """It returns whether the marks are a mistake: `。。。` is an ellipsis, and `？！` emphasis."""
    marks = match[0].replace(" ", "")
    is_intentional = marks.count("。") > 2 or ".." in marks or set(marks) <= set("？！")
    return not is_intentional and not is_quoted(match.string, match.start())


def _is_the_only_space(match: Match) -> bool:
    """It returns whether there is no other space, as there is where a writer sets off names."""
    return " " not in before(match) + after(match) and not _REFERS.search(match.string)


def _is_stray(match: Match) -> bool:
    """It returns whether a space is a mistake. Latin words explain none before a comma."""
    others = before(match) + match[0].strip() + after(match)
    is_alone = not (_AMONG_CHINESE.search(others) or _REFERS.search(others))
    return _is_the_only_space(match) or (match[0] == " ，" and is_alone)


RULES = (
    Rule(
        pattern(
            r"(?<=[\w§）”)])(?:[，。；：、？！](?: ?[，。；：、]|[,.;](?![\w§]))+|[,.;][，。；])"
        ),
        _strongest,
        CHINESE_PUNCTUATION,
        "One mark is enough here: ‘{right}’.",
        {
            "先保存，，再退出。。": "先保存，再退出。",
            "它支持表格、。": "它支持表格。",
            "真的吗？！等等……好吧。。。": "",
            "它由 Acme Inc.，也就是原厂维护。": "",
        },
        condition=lambda x: (
            _is_doubled(x) and not (x[0][0] == "." and x.string[x.start() - 1] < "~")
        ),
        is_safe=lambda match: len(set(match[0])) == 1 or match[0][-1] == "。",
        chinese_message="标点重复，只需一个“{right}”。",
    ),
    Rule(
        pattern(r" (?<=漢 )([，。；：、？！])(?: (?=漢))?|([，；：、]) (?=漢)"),
        r"\1\2",
        CHINESE_PUNCTUATION,
        "A full-width mark has its own space, so ‘{right}’ needs no other.",
        {
            "按下按钮 ，灯就会亮。": "按下按钮，灯就会亮。",
            "按下按钮， 灯就会亮。": "按下按钮，灯就会亮。",
            "按下按钮 ， 灯就会亮。": "按下按钮，灯就会亮。",
            "插上 USB 线 ，灯就会亮。": "插上 USB 线，灯就会亮。",
            "详见 安装指南 。": "",
            "点击 设置 ，灯就会亮。": "",
        },
        condition=_is_stray,
        is_safe=never,
        chinese_message="全角的“{right}”前后不用空格。",
    ),
    Rule(
        pattern(r"(漢)(?<=漢{2}) (?=漢[^ ]*。$)"),
        r"\1",
        CHINESE_PUNCTUATION,
        "No space goes between Chinese words.",
        {"请先关闭所有 窗口。": "请先关闭所有窗口。", "点击 设置 按钮。": "", "第一章 概述": ""},
        condition=lambda match: _is_the_only_space(match) and match.start() > 3,
        is_safe=never,
        chinese_message="汉字之间不用空格。",
    ),
    Rule(
        pattern(r"、和(?![平谐諧解声聲弦睦善蔼藹、，。])"),
        "和",
        CHINESE_PUNCTUATION,
        "‘{right}’ joins the last item of a list, so it needs no ‘、’.",
        {"它支持图片、表格、和公式。": "它支持图片、表格和公式。", "我们珍视自由、和平。": ""},
        is_safe=never,
        chinese_message="“{right}”前不用顿号。",
    ),
    Rule(
        pattern(r"。(?<=漢[吗嗎]。)"),
        "？",
        CHINESE_PUNCTUATION,
        "A question ends in ‘？’.",
        {"你保存了吗。": "你保存了吗？", "他问我保存了吗。": ""},
        condition=lambda match: not set(match.string) & set("问問"),
        is_safe=never,
        chinese_message="疑问句的末尾用问号。",
    ),
)


def finds(prose: Prose) -> Iterator[Found]:
    return apply_rules(prose, RULES, "zh")
