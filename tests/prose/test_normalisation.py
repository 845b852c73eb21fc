"""Pasted text reads as the clean text does, and its fixes are written in its own form."""

import pytest

from gec_lsp.prose.formats.table import sentences
from gec_lsp.prose.normalisation import WIDE
from tests.support.fixing import corrected, found

# Each wraps two lines of prose.
FRAMES = {
    "plaintext": "{}\n{}\n",
    "markdown": "> {}\n> {}\n",
    "latex": "{}\n  {}\n",
    "restructuredtext": "- {}\n  {}\n",
    "html": "<p>{}\n   {}</p>",
    "typst": "{}\n{}\n",
    "gitcommit": "fixup! a\n\n{}\n{}\n",
    "python": "# {}\n# {}\n",
    "java": "/**\n * {}\n * {}\n */",
}


def wide(text):
    return text.translate(WIDE)


@pytest.mark.parametrize("format", FRAMES)
@pytest.mark.parametrize(
    ("pasted", "clean"),
    [
        ("The ﬁrst eﬀort of the\noﬃce is ﬂat.", "The first effort of the office is flat."),
        ("It is a differ-\nence of taste.", "It is a difference of taste."),
        ("It is a differ\u00ad\nence of taste.", "It is a difference of taste."),
        ("It is a differ-\nance of taste.", "It is a differance of taste."),
        ("It is a well-\nknown tool.", "It is a well-known tool."),
        ("It is a Kafka-\nbased tool.", "It is a Kafka-based tool."),
        ("It is a non-\nEnglish tool.", "It is a non-English tool."),
        ("It is an end-\nto-end tool.", "It is an end-to-end tool."),
        ("It is for pre-\nand post-war use.", "It is for pre- and post-war use."),
        ("It is a sig\u200cnificant and\nef\u200dfective tool.", None),
        ("It isnʼt the users´ and\nit doesn´t run.", "It isn't the users' and it doesn't run."),
        ("I THINK THAT THE\nHTML IS IN LONDON.", "I think that the HTML is in London."),
        (wide("We saw it,and\nit is fine."), "We saw it, and it is fine."),
        ("这个⽤⼾的⽂件很⻓，\n不要⻢上打开。", "这个用户的文件很长，不要马上打开。"),
        ("這個⽤⼾的檔案，\n不要打開。", "這個用戶的檔案，不要打開。"),
        ("我们用ＣＰＵ，\n算了１０次。", "我们用CPU，算了１０次。"),
    ],
)
def test_an_engine_sees_clean_text(format, pasted, clean):
    source = FRAMES[format].format(*pasted.split("\n"))
    clean = clean or "It is a significant and effective tool."
    for saved in (source, source.replace("\n", "\r\n")):
        assert [x.text for x in sentences(saved, format)] == [clean]


@pytest.mark.parametrize(
    "text", ["می\u200cخواهم بروم", "A 👩\u200d💻 came.", "API SDK CLI", "SEE ALSO", "It is 5´ 3."]
)
def test_what_only_looks_pasted_stays(text):
    assert [x.text for x in sentences(text, "plaintext")] == [text]


@pytest.mark.parametrize(
    ("source", "old", "new", "expected"),
    [
        ("We ﬁnsh it.", "finsh", "finish", "We ﬁnish it."),
        ("We ﬁll it.", "fill", "fall", "We fall it."),
        ("We saw ﬁre.", "(?= fire)", " a", "We saw a ﬁre."),
        ("It is sig\u200cnificnt.", "significnt", "significant", "It is sig\u200cnificant."),
        ("A differ-\nance here.", "differance", "difference", "A differ-\nence here."),
        ("A difer-\r\nence here.", "diference", "difference", "A differ-\r\nence here."),
        ("A well-\nknow tool.", "well-know", "well-known", "A well-\nknown tool."),
        ("See\ndiffer-\nence.", "(?= difference)", " the", "See\nthe differ-\nence."),
        ("It isnʼt its turn.", "its", "it's", "It isnʼt itʼs turn."),
        ("They doesn´t run.", "does", "do", "They don´t run."),
        ("WE SAW AN DOG.", "an", "a", "WE SAW A DOG."),
        ("THE DOGS WAS HERE.", "was", "were", "THE DOGS WERE HERE."),
        (wide("The dogs was here."), "was", "were", wide("The dogs were here.")),
        (wide("I\u3000saw\u3000dog."), "(?= dog)", " a", wide("I\u3000saw\u3000a\u3000dog.")),
        ("⼀书在这⾥。", "(?=书)", "本", "⼀本书在这⾥。"),
        ("他⽤⼒气⽅法。", "力气", "力的", "他⽤⼒的⽅法。"),
    ],
)
def test_a_fix_is_in_the_writers_form(source, old, new, expected):
    assert corrected(source, "plaintext", {old: new}) == expected


def test_a_word_whose_two_halves_change_has_no_fix():
    (finding,) = found("A difer-\nance here.", "plaintext", {"diferance": "difference"})
    assert (finding.start, finding.end, finding.replacements) == (2, 13, ())


@pytest.mark.parametrize(
    ("source", "old", "new"),
    [
        ("We set-\nup the tool.", "setup", "set up"),
        ("A hyper-\ngraph is here.", "hyper-graph", "hypergraph"),
        ("WE MET BILL THERE.", "bill", "Bill"),
    ],
)
def test_nothing_is_said_of_what_the_cleaning_chose(source, old, new):
    assert old in sentences(source, "plaintext")[0].text
    assert found(source, "plaintext", {old: new}) == []
