"""The tables of known mistakes, and the counts of characters."""

import numpy as np
import pytest

from gec_lsp.core.text import Span, replace
from gec_lsp.engines.chinese.confusions import LONGEST, confusable, listed, misspellings, variants
from gec_lsp.engines.chinese.conversion import to_simplified
from gec_lsp.engines.chinese.usage import TrigramModel, Usage


def test_each_entry_swaps_characters_of_a_simplified_form():
    rights = {entry.right for entry in misspellings().values()}
    for wrong, entry in misspellings().items():
        assert wrong != entry.right and len(wrong) == len(entry.right) <= LONGEST
        assert to_simplified(entry.right) == entry.right
    assert rights.isdisjoint(misspellings())
    assert variants().isdisjoint((wrong, x.right) for wrong, x in misspellings().items())


@pytest.mark.parametrize(
    ("text", "right"),
    [
        ("把阀值调低一些。", "把阈值调低一些。"),
        ("他总是按步就班。", "他总是按部就班。"),
        ("请重新登陆邮箱。", "请重新登录邮箱。"),
        ("这个办法十分很好。", "这个办法很好。"),
        ("提交代码时候，要写说明。", "提交代码的时候，要写说明。"),
        ("这是一颗二叉树。", "这是一棵二叉树。"),
        ("很多时候，他不在。", None),
        ("军队在海滩登陆。", None),
        ("按装置的类型排序。", None),
        ("去掉用户名。", None),
        ("这是我自已写的。", "这是我自己写的。"),
        ("他激动得无法自已。", None),
        ("袋中有红球和蓝球。", None),
        ("不用颜色，而以形状区分。", None),
        ("其中一层不变。", None),
        ("这种手机不可实现远程升级。", None),
        ("缓存太大，以致于内存不足。", None),
        ("系统向应用传递参数。", None),
    ],
)
def test_the_tables_are_certain_only_of_a_whole_word_in_its_place(text, right):
    changes = [x.change(text) for x in listed(text) if x.certain]
    assert replace(text, changes) == (right or text)


def test_two_characters_that_may_be_two_words_are_left_to_the_model():
    assert [x.certain for x in listed("他己经走了。")] == [False]


def test_accepted_variants_are_not_offered_for_each_other():
    assert "权利" in confusable()["权力"] and "作出" not in confusable().get("做出", ())


def test_counts_prefer_what_they_saw_and_survive_a_pack(tmp_path):
    trigrams = TrigramModel.count(["我们去学校。", "他们去学校。", "学习很难。"])
    assert (
        trigrams.gain("我们去学笑。", Span(4, 5), "校")
        > 0
        > trigrams.gain("去学校。", Span(1, 2), "")
    )
    assert trigrams.count_of("学") == 3 and trigrams.surprisals("我们去学笑。").argmax() == 4
    fills = ["", "校", "习很"]
    alone = [trigrams.scores("去学。", Span(2, 2), [fill])[0] for fill in fills]
    assert np.allclose(trigrams.scores("去学。", Span(2, 2), fills), alone)

    Usage({"学校": 2}, {"校": "较"}, {"笑": {"校": 1}}, trigrams).write(tmp_path / "usage.npz")
    usage = Usage.read(tmp_path / "usage.npz")
    assert (usage.words, usage.shapes, usage.slips["笑"]) == ({"学校": 2}, {"校": "较"}, {"校": 1})
    assert np.array_equal(usage.trigrams.surprisals("学校很难"), trigrams.surprisals("学校很难"))
