"""Checking Chinese, with the packs for learners."""

import random
from pathlib import Path

import pytest

from gec_lsp import Checker, CheckError
from gec_lsp.checking.document import DocumentCheck
from gec_lsp.checking.workers import CachedWorker
from gec_lsp.config.configuration import Configuration
from gec_lsp.core.chinese_script import script_of
from gec_lsp.core.text import STAND_IN, Span, replace
from gec_lsp.engines.chinese import paper
from gec_lsp.engines.chinese.crf import spans, without_overlaps
from gec_lsp.engines.chinese.engine import Chinese
from gec_lsp.engines.chinese.normalisation import normalise
from gec_lsp.engines.chinese.tagger import most_confident_of_each_clause, read_pack_lexicon
from gec_lsp.engines.chinese.tags import Mistake, Suspect, grammar_tags
from gec_lsp.engines.chinese.words import Word, is_han, segment
from gec_lsp.packs.manifest import find_pack
from gec_lsp.prose.language import language_of
from tests.support.common import random_text

PACK = find_pack("learner", "zh")


def quietly(message, done):
    pass


@pytest.fixture(scope="module")
def engine():
    return Chinese(PACK, quietly)


@pytest.fixture(scope="module")
def checker():
    with Checker(chinese_pack="learner") as made:
        yield made


def fixed(text, findings):
    return replace(text, [(Span(x.start, x.end), x.replacements[0]) for x in findings])


@pytest.mark.parametrize(
    ("text", "code", "right"),
    [
        ("谢谢你的帮住。", "zh/spelling", "谢谢你的帮助。"),
        ("這個問提很難回答。", "zh/spelling", "這個問題很難回答。"),
        ("他跑的很快。", "zh/spelling", "他跑得很快。"),
        ("我们学校是很大。", "zh/redundant", "我们学校很大。"),
        ("他是一个很聪明学生。", "zh/missing", "他是一个很聪明的学生。"),
        ("他买了一条新电脑。", "zh/selection", "他买了一台新电脑。"),
        ("我昨天吃饭在学校。", "zh/disorder", "我昨天在学校吃饭。"),
    ],
)
def test_each_kind_of_mistake_is_found_and_fixed(checker, text, code, right):
    findings = checker.check(text)
    assert [x.code for x in findings] == [code]
    assert fixed(text, findings) == right


@pytest.mark.parametrize(
    "text",
    [
        "这个函数返回一个新的列表，不会修改原来的数据。",
        "如果檔案不存在，程式會顯示錯誤訊息。",
        "# 常见问题\n\n- 支持多种格式\n- 运行 `make test` 之后查看 README.md 中的说明。",
        "明日は友達と一緒に映画を見に行きます。",
        "내일 친구와 함께 映畫를 보러 갑니다.",
    ],
)
def test_correct_chinese_and_other_languages_are_left_alone(checker, text):
    assert checker.check(text, format="markdown") == []


@pytest.mark.parametrize(
    ("before", "right"), [("这本书很好。", "电"), ("這本書很好。", "電"), ("", "电")]
)
def test_the_document_decides_the_script_where_the_sentence_cannot(checker, before, right):
    text = f"{before}明天我想和朋友一起去看店影。"
    assert fixed(text, checker.check(text)) == text.replace("店", right)


def test_latin_words_markup_and_wide_characters_shift_no_offset(checker):
    text = "𠮷🎉 在 **Linux 6.1** 上运行 `ls` 时，出现了 3 个\r\n严重的问提。\r\n"
    (finding,) = checker.check(text, format="markdown")
    assert (text[finding.start : finding.end], finding.replacements[0]) == ("提", "题")


def test_a_missing_words_range_is_the_character_after_the_gap(checker):
    (finding,) = checker.check("他是一个很聪明学生。")
    assert (finding.start, finding.end, finding.replacements[0]) == (7, 8, "的学")


@pytest.mark.parametrize(
    ("text", "in_chinese", "message"),
    [
        ("谢谢你的帮住。", False, "“住” is the wrong character: write “助”."),
        ("谢谢你的帮住。", True, "“住”是别字，应为“助”。"),
        ("謝謝你的幫住。", True, "「住」是別字，應為「助」。"),
    ],
)
def test_a_message_names_the_words_in_the_readers_language(text, in_chinese, message):
    worker = CachedWorker("learner", "zh")
    check = DocumentCheck(worker, text, "plaintext", Configuration(in_chinese=in_chinese))
    assert [x.message for x in check.finish(quietly).findings()] == [message]
    worker.close()


def test_any_text_gives_edits_that_are_apart_and_touch_only_chinese(engine):
    rng, edits = random.Random(0), 0
    pieces = [
        *"我的了是很们們说說在一个书，。「」 x3\0\ud800𠮷{}",
        STAND_IN,
        "API",
        "学习",
        "时候",
        "２０",
    ]
    for _ in range(40):
        text, end = random_text(rng, 14, pieces), 0
        for edit in (x for x in engine.correct(text) if x.dialect != "traditional"):
            assert end <= edit.start <= edit.end <= len(text)
            assert is_han(text[edit.start : edit.end] or "空") and len(edit.replacements) <= 3
            assert all(is_han(fix or "空") for fix in edit.replacements)
            end, edits = edit.end, edits + 1
    assert edits


def test_a_sentence_past_the_models_length_is_checked_in_pieces(checker):
    text = "今天天气很好，" * 70 + "谢谢你的帮住。"
    last = checker.check(text)[-1]
    assert (last.start, last.replacements[0]) == (len(text) - 2, "助")


def test_a_fix_that_makes_the_sentence_no_likelier_is_not_offered(engine):
    text = "我喜欢喝茶。"
    (edit,) = engine.edits(text, normalise(text), Suspect(1, 3, "D", 0.9))
    assert (edit.replacements, edit.message) == ((), "“喜欢” seems to be out of order.")


def test_a_language_is_not_loaded_until_it_is_seen(monkeypatch, tmp_path):
    monkeypatch.setenv("GEC_LSP_CACHE", str(tmp_path))
    monkeypatch.setenv("GEC_LSP_BASE", str(tmp_path))  # Neither base is there.
    with Checker(chinese_pack="paper") as checker:
        assert checker.check("你好。") == []
        with pytest.raises(CheckError, match="roberta-base"):
            checker.check("This is English.")


def test_a_pack_of_the_other_language_is_refused():
    with pytest.raises(CheckError, match="for Chinese, not for English"):
        Checker(english_pack=str(PACK))


def test_all_packs_fit_their_budget():
    assert sum(x.stat().st_size for x in Path(PACK).parents[1].glob("*/*/*")) < 58e6


@pytest.mark.parametrize(
    ("sentence", "language"),
    [
        ("用 Docker Compose 部署 Redis Cluster。", "zh"),
        ("安装", "zh"),
        ("用 React Router 和 Redux Toolkit 写", "zh"),
        ("The word 道 means a way or a road.", "en"),
        ("He lives in 北京市海淀区 with his family.", "en"),
        ("東京へ行きます。", None),
        ("Это слово 茶 значит чай.", None),
    ],
)
def test_a_sentences_language(sentence, language):
    assert language_of(sentence) == language


@pytest.mark.parametrize(
    ("text", "script"),
    [
        ("这里", "simplified"),
        ("這裡", "traditional"),
        ("我很好", None),
        ("abc", None),
        ("粥澥了", None),
        ("这粥澥了", "simplified"),
        ("這粥澥了", "traditional"),
    ],
)
def test_a_texts_script(text, script):
    assert script_of(text) == script


def test_a_reading_is_simplified_with_one_token_for_a_foreign_run():
    sentence = f"妳看著 New York 的 3.5 個{STAND_IN}嗎?"
    normalised = normalise(sentence)
    assert normalised.text == "你看着x的5个x吗？"
    assert [x.of(sentence) for x in normalised.spans[2:6]] == ["著", "New York", "的", "3.5"]
    assert normalise("这是什么").text == "这是什么"


def test_the_papers_templates_give_table_13s_values():
    row = [("他", "N"), ("是", "Vt"), ("真", "ADV"), ("很", "ADV"), ("好", "Vi")]
    found = paper.features([Word(i, i + 1, *cells) for i, cells in enumerate(row)])[2]
    assert [name.partition(":")[2] for name in found] == (
        "真/ADV 真/是 真/Vt ADV/是 ADV/Vt 真/是/Vt ADV/是/Vt"
        " 真/他 真/N ADV/他 ADV/N 真/他/N ADV/他/N"
        " 真/很 真/ADV ADV/很 ADV/ADV 真/很/ADV ADV/很/ADV"
        " 真/好 真/Vi ADV/好 ADV/Vi 真/好/Vi ADV/好/Vi"
    ).split()


def test_tags_spell_out_the_mistakes_that_they_came_from():
    mistakes = [Mistake(0, 1, "R"), Mistake(1, 3, "S"), Mistake(4, 8, "D"), Mistake(9, 9, "M")]
    marginals = [{} if tag == "O" else {tag: 0.9} for tag in grammar_tags(9, mistakes)]
    assert [x[:3] for x in without_overlaps(spans(marginals))] == [x[:3] for x in mistakes]


def test_the_clause_filter_keeps_the_most_confident():
    found = [Suspect(0, 1, "R", 0.5), Suspect(2, 2, "M", 0.6), Suspect(6, 6, "M", 0.2)]
    assert most_confident_of_each_clause("甲乙丙，丁戊", found) == found[1:]


@pytest.mark.parametrize(
    ("text", "noun", "classifier"),
    [("他买了一个很贵的自行车", "自行车", "辆"), ("我有一本书", "书", "本")],
)
def test_the_table_knows_a_counted_nouns_classifiers(text, noun, classifier):
    (counted,) = read_pack_lexicon(PACK).classifier_uses(text, segment(text))
    assert counted.noun.text == noun and classifier in counted.classifiers
