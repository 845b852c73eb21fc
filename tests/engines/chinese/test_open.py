"""The pack for native writers, and the floor on its quality."""

import random
import re
from pathlib import Path

import pytest

from gec_lsp import Checker
from gec_lsp.core.text import STAND_IN, Span, replace
from gec_lsp.engines.chinese.engine import Chinese
from gec_lsp.engines.chinese.normalisation import normalise
from gec_lsp.engines.chinese.proposals import Proposal, Proposer
from gec_lsp.engines.chinese.tags import Correction, Suspect
from gec_lsp.engines.chinese.words import is_han
from gec_lsp.packs.manifest import find_pack
from tests.support.common import random_text

MARKED = re.compile(r"\[(\w*)>(\w*)\]")
LINES = Path(__file__).with_name("sentences.txt").read_text("utf-8").splitlines()
PAIRS = [(MARKED.sub(r"\1", x), MARKED.sub(r"\2", x)) for x in LINES if x and x[0] != "#"]


@pytest.fixture(scope="module")
def engine():
    return Chinese(find_pack("open", "zh"), lambda *_: None)


@pytest.fixture(scope="module")
def fixed():
    with Checker(chinese_pack="open") as checker:

        def fix(text):
            found = checker.check(text, format="markdown")
            return replace(text, [(Span(x.start, x.end), x.replacements[0]) for x in found])

        yield fix


def test_the_floor_on_quality(fixed):
    results = [(text, right, fixed(text)) for text, right in PAIRS]
    mended = sum(text != right == own for text, right, own in results)
    harmed = [own for text, right, own in results if own not in (text, right)]
    assert mended >= 52
    assert len(harmed) <= 2, harmed


@pytest.mark.parametrize(
    ("text", "code", "english", "chinese"),
    [
        (
            "他做事总是虎头蛇尾，半途而费。",
            "zh/spelling",
            "The idiom's standard form is “半途而废”, not “半途而费”.",
            "这个成语的规范写法是“半途而废”，而不是“半途而费”。",
        ),
        (
            "這個變數的生命週期很短，請參考下面的範例程式馬。",
            "zh/spelling",
            "“程式馬” sounds the same as “程式碼”, which is meant here.",
            "「程式馬」與「程式碼」同音，這裡應為「程式碼」。",
        ),
        (
            "变量的声明周期到这里结束。",
            "zh/spelling",
            "“声明” is often confused with “生命”, which is meant here.",
            "“声明”与“生命”容易混淆，这里应为“生命”。",
        ),
        (
            "他跑的很快。",
            "zh/spelling",
            "Write “得”, not “的”, before a complement.",
            "引出补语用“得”，而不是“的”。",
        ),
        ("这是我们的的新版本。", "zh/redundant", "“的” is written twice.", "“的”重复了。"),
        (
            "这个问題还没有解决。",
            "zh/spelling",
            "“題” is Traditional, in Simplified text: write “题”.",
            "简体文字中混入了繁体的“題”，应为“题”。",
        ),
    ],
)
def test_a_message_says_why_in_both_locales(engine, text, code, english, chinese):
    (edit,) = engine.correct(text)
    assert (edit.code, edit.message, edit.chinese_message) == (code, english, chinese)


@pytest.mark.parametrize(
    ("text", "safe"),
    [
        ("他做事总是虎头蛇尾，半途而费。", True),
        ("这是我们的的新版本。", True),
        ("他跑的很快。", True),
        ("请把阀值调低一些。", True),
        ("不要写成“阀值”。", False),
        ("请输入帐号。", False),
        ("他总是按步就班。", False),
        ("变量的声明周期到这里结束。", False),
        ("這個變數的生命週期很短，請參考下面的範例程式馬。", False),
    ],
)
def test_no_fix_that_swaps_a_word_of_content_is_safe(engine, text, safe):
    assert [x.safe for x in engine.correct(text)] == [safe]


@pytest.mark.parametrize(
    ("suspect", "message"),
    [
        (
            Suspect(1, 2, "C", 0.6, Correction(("值",), "same", Span(0, 2))),
            "“取指”可能应为“取值”。",
        ),
        (Suspect(0, 2, "R", 0.6, Correction(("",), "", Span(0, 2))), "“取指”在这里可能是多余的。"),
        (Suspect(2, 2, "M", 0.6, Correction(("的",), "", Span(2, 2))), "“单元”前面可能缺少“的”。"),
    ],
)
def test_an_unsure_message_states_nothing(engine, suspect, message):
    (edit,) = engine.edits("取指单元", normalise("取指单元"), suspect)
    assert edit.chinese_message == message


@pytest.mark.parametrize(
    ("text", "right"),
    [
        ("请输入帐号。", "请输入账号。"),
        ("請輸入帳號。", "請輸入帳號。"),
        ("把饼放在火上熥一熥。", "把饼放在火上熥一熥。"),
        ("這個问題還沒有解決。", "這個問題還沒有解決。"),
        ("这个字的繁体写作「題」，笔画比较多。", "这个字的繁体写作「題」，笔画比较多。"),
    ],
)
def test_each_script_keeps_its_own_forms(fixed, text, right):
    assert fixed(text) == right


@pytest.mark.parametrize("text", ["他们明修栈道，暗度陈仓。", "成功看起来垂手可得。"])
def test_an_idiom_that_is_written_both_ways_is_left_alone(engine, text):
    assert engine.correct(text) == []


def test_a_word_outside_the_lexicon_is_a_term_if_the_document_repeats_it(fixed):
    text = "请先备份数剧，再继续操作。"
    assert fixed(text) == text.replace("剧", "据")
    document = f"{text}\n\n数剧是我们的产品。\n\n欢迎使用数剧。"
    assert fixed(document) == document


@pytest.mark.parametrize(("wrong", "right"), [("阀值", "阈值"), ("的的值", "的值")])
def test_a_known_mistake_is_no_term_however_often_it_is_made(fixed, wrong, right):
    document = "请设置告警{0}。\n\n这里可以修改温度{0}。\n\n程序会读取内存{0}。"
    assert fixed(document.format(wrong)) == document.format(right)


@pytest.mark.parametrize(
    ("text", "at", "fix", "kept"),
    [
        ("需要剪纸", 3, "制", False),
        ("用剪枝减少状态", 2, "纸", False),
        ("两者各有千秋", 4, "所", False),
        ("需要限止", 3, "制", True),
    ],
)
def test_no_fix_makes_a_non_word_or_breaks_a_term_or_an_idiom(engine, text, at, fix, kept):
    proposer = Proposer(engine.tagger.encoder, engine.tagger.lexicon, engine.tagger.usage)
    assert proposer.keeps_words(text, Proposal(Span(at, at + 1), fix, "C", 1.0, 0.0)) == kept


def test_a_doubled_word_loses_only_one_copy(engine):
    proposer = Proposer(engine.tagger.encoder, engine.tagger.lexicon, engine.tagger.usage)
    (proposal,) = proposer("这是新的的版本。", [Suspect(3, 5, "R", 0.9)], [])
    assert (proposal.span, proposal.fix) == ((3, 4), "")


def test_a_listed_context_is_weighed_and_never_certain(engine):
    (edit,) = engine.correct("部署完成后，请重新登陆控制台。")
    assert 0.5 < edit.confidence < 0.95 and not edit.safe


def test_a_clean_sentence_costs_one_pass(engine, monkeypatch):
    encoder, passes = engine.tagger.encoder, []
    graph = encoder._runtime
    monkeypatch.setattr(encoder, "_runtime", lambda inputs: passes.append(1) or graph(inputs))
    assert engine.correct("如果文件不存在，程序会创建一个新的文件。") == []
    assert len(passes) == 1


def test_any_text_gives_edits_that_are_apart_and_touch_only_chinese(engine):
    rng, edits = random.Random(0), 0
    pieces = [*"我的的了是们們說在个，。「」 x3\0\ud800𠮷{}", STAND_IN, "阀值", "时侯", "登陆系统"]
    for _ in range(25):
        text, end = random_text(rng, 8, pieces), 0
        for edit in (x for x in engine.correct(text) if x.dialect != "traditional"):
            assert end <= edit.start <= edit.end <= len(text)
            assert is_han(text[edit.start : edit.end] or "空") and edit.replacements
            assert all(is_han(fix or "空") for fix in edit.replacements)
            end, edits = edit.end, edits + 1
    assert edits


def test_a_very_short_text_is_checked_and_never_deleted(engine):
    rng = random.Random(0)
    pieces = [*"则的了是在和我。，a3", "需要", "可以", "默认", STAND_IN]
    for text in ["需要", "则", *(random_text(rng, 2, pieces) for _ in range(25))]:
        for edit in engine.correct(text):
            left = (text[: edit.start] + fix + text[edit.end :] for fix in edit.replacements)
            assert all(any(map(is_han, x)) for x in left), text


def test_a_conjunction_after_hidden_text_is_never_deleted(engine):
    proposer = Proposer(engine.tagger.encoder, engine.tagger.lexicon, engine.tagger.usage)
    deletion = Proposal(Span(3, 4), "", "R", 0.9, 0.0)
    assert not proposer.keeps_words(normalise(f"请看{STAND_IN}及附录。").text, deletion)
    assert proposer.keeps_words(normalise(f"请看{STAND_IN}和与附录。").text, deletion)


def test_a_move_may_reach_one_word_past_the_suspect(engine):
    proposer = Proposer(engine.tagger.encoder, engine.tagger.lexicon, engine.tagger.usage)
    text = "我们下午会议要参加。"
    proposals = proposer(text, [Suspect(4, 7, "D", 0.9)], [])
    assert "我们下午要参加会议。" in {replace(text, [(x.span, x.fix)]) for x in proposals}
