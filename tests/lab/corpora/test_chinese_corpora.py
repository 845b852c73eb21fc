"""The Chinese corpora's readers, and the shared tasks' scorers."""

import pytest

from gec_lsp import CheckError
from gec_lsp.engines.chinese.tags import Mistake
from gec_lsp.lab.corpora import cged, ecspell, ids, sighan
from gec_lsp.lab.corpora.cedict import read_lexicon
from gec_lsp.lab.corpora.cged import Answer
from gec_lsp.lab.corpora.leaks import long_clauses
from gec_lsp.lab.corpora.units import Unit, read_inputs
from gec_lsp.lab.evaluation.chinese.cged_scores import (
    by_error,
    by_unit,
    claims,
    false_positive_rate,
)


@pytest.fixture
def saved(tmp_path):
    def save(text, encoding="utf-8"):
        path = tmp_path / f"{len(list(tmp_path.iterdir()))}.txt"
        path.write_bytes(text.encode(encoding))
        return path

    return save


# The examples that came with the organisers' scorers (NLP-TEA 2015 and 2016), and what they print:
# the false-positive rate, then accuracy, precision, recall and F1 at each level.
OFFICIAL = {
    2015: (
        by_unit,
        "B2-1452, correct|B1-0201, 2, 5, Missing|C1-1849, correct|A2-1051, 4, 8, Disorder"
        "|B2-0369, 5, 5, Redundant|B1-0370, 3, 9, Disorder|B2-1444, correct"
        "|A2-1457, 8, 9, Selection|B1-1462, 2, 5, Disorder|B2-1475, 3, 5, Missing",
        "B2-1452, correct|B1-0201, 2, 5, redundant|C1-1849, correct |A2-1051, 4, 8, disorder"
        "|B2-0369, 5, 6, selection|B1-0370, correct|B2-1444, 7, 7, redundant"
        "|A2-1457, 9, 11, selection|B1-1462, correct|B2-1475, 3, 4, missing",
        [0.3333, 0.7, 0.8333, 0.7143, 0.7692, 0.5, 0.75, 0.4286, 0.5455, 0.3, 0.5, 0.1429, 0.2222],
    ),
    2016: (
        by_error,
        "00038800481, 6, 7, S|00038800481, 8, 8, R|00038800464, correct|00038801261, 9, 9, M"
        "|00038801261, 16, 16, S|00038801320, 19, 25, W",
        "00038800481, 2, 3, S|00038800481, 4, 5, S|00038800481, 8, 8, R|00038800464, correct"
        "|00038801261, 9, 9, M|00038801261, 16, 19, S|00038801320, 19, 25, M",
        [0, 1, 1, 1, 1, 0.8333, 0.8, 0.8, 0.8, 0.4286, 0.3333, 0.4, 0.3636],
    ),
}


@pytest.mark.parametrize("year", OFFICIAL)
def test_the_scorer_reproduces_the_official_example(year, saved):
    rules, *files, printed = OFFICIAL[year]
    truth, own = (cged.read_answers(saved(text.replace("|", "\r\n"))) for text in files)
    figures = [false_positive_rate(truth, claims(own, "detection"))]
    for level in ("detection", "identification", "position"):
        score = rules(claims(truth, level), claims(own, level))
        figures += [*score, score.f()]
    assert [round(x, 4) for x in figures] == printed


def test_a_submission_reads_back_in_either_format(saved):
    answers = {"a": [Answer(2, 3, "S", ("了解", "理解")), Answer(5, 9, "D", ("x",))], "b": []}
    later = list(cged.submission(answers, of_2015=False))
    assert later == ["a, 2, 3, S, 了解, 理解", "a, 5, 9, W", "b, correct"]
    assert list(cged.submission(answers, of_2015=True))[:2] == [
        "a, 2, 3, Selection",
        "a, 5, 9, Disorder",
    ]
    assert cged.read_answers(saved("\n".join(later)))["a"][0] == answers["a"][0]


YEARS = {
    "2014": (
        '<ESSAY title="信"><TEXT>\n<SENTENCE id="A2-1-1">貓很可愛極了</SENTENCE>\n</TEXT>'
        '<MISTAKE id="A2-1-1">\n<TYPE>Redundant</TYPE><CORRECTION>貓可愛極了</CORRECTION>'
        "</MISTAKE></ESSAY>",
        [Mistake(1, 2, "R", "")],
    ),
    "2015": (
        '<DOC><SENTENCE id="A2-1">她走車站</SENTENCE><MISTAKE start_off="3" end_off=" 3">'
        "<TYPE>Missing</TYPE><CORRECTION>她走到車站</CORRECTION></MISTAKE></DOC>",
        [Mistake(2, 2, "M", "到")],
    ),
    "2015 without offsets": (
        '<DOC><SENTENCE id="A2-1">她走車站</SENTENCE><MISTAKE start_off=" " end_off=" ">'
        "<TYPE>Missing</TYPE><CORRECTION>她走到車站</CORRECTION></MISTAKE></DOC>",
        [Mistake(2, 2, "M", "到")],
    ),
    "2016 and 2018": (
        '<DOC>\r\n<TEXT id="9x1">\r\n我买一只书，看了在家。\r\n</TEXT>\r\n<CORRECTION>\r\n'
        '我买一本书，在家看了。\r\n</CORRECTION><ERROR start_off="4" end_off="4" type="S"></ERROR>'
        '<ERROR start_off="7" end_off="10" type="W"/></DOC>',
        [Mistake(3, 4, "S", "本"), Mistake(6, 10, "D", "在家看了")],
    ),
    "2017": (
        '<DOC><TEXT id="r1">我买一只书 & 笔</TEXT>'
        '<ERROR start_off="4" end_off="4" type="S"></ERROR></DOC>',
        [Mistake(3, 4, "S", None)],
    ),
    "TOCFL": (
        '<ESSAY id="0001"><TEXT><P>\n你好\n</P><P>\n我在住台中\n</P></TEXT>'
        '<MISTAKE paragraph="2" start_off="2" end_off="3"><TYPE>Wp</TYPE>'
        "<CORRECTION>住在</CORRECTION></MISTAKE></ESSAY>",
        [Mistake(1, 3, "D", "住在")],
    ),
}


@pytest.mark.parametrize("year", YEARS)
def test_each_years_file_gives_its_mistakes(year, saved):
    sgml, mistakes = YEARS[year]
    assert list(cged.read_corpus(saved(sgml, "utf-8-sig"))[-1].mistakes) == mistakes


def test_inputs_of_every_shape(saved):
    path = saved("(sid=A2-1)\t甲\r\n(NID=00401) 乙\n12345\t丙\n")
    assert read_inputs(path) == [Unit("A2-1", "甲"), Unit("00401", "乙"), Unit("12345", "丙")]


@pytest.mark.parametrize(
    ("text", "encoding", "cause"),
    [
        (YEARS["2017"][0], "gb18030", "UTF-8"),
        (YEARS["2017"][0], "utf-16", "UTF-8"),
        ("我很好。", "utf-8", "no <DOC>"),
        (YEARS["2017"][0].replace('"S"', '"X"'), "utf-8", "unit 1 needs"),
        (YEARS["2017"][0].replace('end_off="4"', ""), "utf-8", "unit 1 needs"),
    ],
)
def test_a_bad_corpus_is_refused_with_its_cause(text, encoding, cause, saved):
    with pytest.raises(CheckError, match=cause):
        cged.read_corpus(saved(text, encoding))


def test_sighan_files(saved):
    sgml = (
        '<ESSAY><TEXT><PASSAGE id="A-1">在見，明天在見！</PASSAGE></TEXT><MISTAKE id="A-1" '
        'location="6"><WRONG>在見</WRONG><CORRECTION>再見</CORRECTION></MISTAKE></ESSAY>'
    )
    assert sighan.read_corpus(saved(sgml))[0].mistakes == (Mistake(5, 6, "C", "再"),)
    units = sighan.read_test(saved("(pid=a)\t在見\n(pid=b)\t再見"), saved("a, 1, 再, \nb, 0"))
    assert [x.mistakes for x in units] == [(Mistake(0, 1, "C", "再"),), ()]


def test_a_leak_is_found_across_scripts_and_corrections():
    test = Unit("a", "好，我們明天在學校門口件面。", (Mistake(11, 12, "C", "見"),))
    assert long_clauses([test]) & long_clauses(
        [Unit("b", "对了！我们明天在学校门口见面吧，我们明天在学校门口见面")]
    )
    assert not long_clauses([test]) & long_clauses([Unit("c", "好，我们后天见面。")])


def test_the_lexicon_has_sounds_and_classifiers(saved):
    lexicon = read_lexicon(
        saved(
            "# 註\r\n書 书 [shu1] /book/CL:本[ben3],冊|册[ce4]/\r\n輸 输 [shu1] /to lose/\r\n"
            "蘇 苏 [Su1] /a surname/\r\n"
        )
    )
    assert lexicon.classifiers == {"书": "本册"}
    assert [lexicon.likeness("书", x) for x in "输苏本"] == ["same", "near", "different"]


def test_ecspells_training_rows_leave_out_the_tests_and_a_development_set(tmp_path):
    targets = [f"第{number}条规定" for number in range(60)]
    rows = [f"1\t{x.replace('规', '归')}\t{x}\n" for x in targets]
    (tmp_path / "law.train.tsv").write_text("".join(rows), encoding="utf-8")
    (tmp_path / "med.test.tsv").write_text(f"0\t{targets[0]}\t{targets[0]}\n", encoding="utf-8")
    splits = [
        ecspell.read_split(tmp_path / "law.train.tsv", x) for x in ("training", "development")
    ]
    assert all(splits) and sorted(x.correction for y in splits for x in y) == sorted(targets[1:])
    assert {x.fix for unit in splits[0] for x in unit.mistakes} == {"规"}


def test_characters_look_alike_if_they_differ_in_their_radical(tmp_path):
    (tmp_path / "ids.txt").write_text("请\t⿰讠青\n清\t⿰氵青(.)\n拨\t⿰扌发\n", encoding="utf-8")
    shapes = ids.read_shapes(tmp_path / "ids.txt", "请清青拨")
    assert shapes == {"请": "清青", "清": "请青", "青": "清请"}
