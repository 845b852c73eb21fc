"""Messages that name what governs a fix, and the pointers to it."""

import json
import random

import pytest

from gec_lsp.checking.cache import Cache
from gec_lsp.checking.document import Mark
from gec_lsp.checking.findings import governor_of, place
from gec_lsp.cli.reports.formats import Checked, as_json
from gec_lsp.cli.reports.sarif import as_sarif
from gec_lsp.core.edit import Edit
from gec_lsp.core.text import Change, LineIndex, Span, replace
from gec_lsp.lsp.tracking import moved_marks
from gec_lsp.prose.formats.table import sentences
from tests.support import fake_model
from tests.support.editor import URI, span, start  # noqa: F401
from tests.support.trees import checked

RELATED = {"textDocument": {"publishDiagnostics": {"relatedInformation": True}}}

EXPLAINED = {
    "results/NNS/nsubj/good of/IN/case/it it/PRP/nmod/results [was>were]/VBD/cop/good good/JJ": (
        "‘was’ should agree with its subject, ‘results’: use ‘were’."
    ),
    "[Do/VBP>Does/VBZ]/aux/sing she/PRP/nsubj/sing sing/VB ?": (
        "‘Do’ should agree with its subject, ‘she’: use ‘Does’."
    ),
    "I/PRP/nsubj/going [is/VBZ>am/VBP]/aux/going going/VBG": (
        "‘is’ should agree with its subject, ‘I’: use ‘am’."
    ),
    "files/NNS that/WDT/nsubj/old [is/VBZ>are/VBP]/cop/old old/JJ/acl:relcl/files": (
        "‘is’ should agree with ‘files’, which its clause describes: use ‘are’."
    ),
    "There/EX/expl/[is is/VBZ>are are/VBP] cats/NNS/nsubj/[is>are]": (
        "‘is’ should agree with its subject, ‘cats’: use ‘are’."
    ),
    "Tom/NNP/nsubj/ill and/CC/cc/I I/PRP/conj/Tom [was>were]/VBD/cop/ill ill/JJ": (
        "‘was’ should agree with its subject, ‘Tom and I’: use ‘were’."
    ),
    "Ito/NNP/nsubj/ill et/CC/cc/al al/NNP/conj/Ito [was>were]/VBD/cop/ill ill/JJ": (
        "‘was’ should agree with its subject, ‘Ito et al’: use ‘were’."
    ),
    "She/PRP/nsubj/sings sings/VBZ and [dance/VBP>dances/VBZ]/conj/sings": (
        "‘dance’ should agree with its subject, ‘She’: use ‘dances’."
    ),
    "A/DT/det/lot lot/NN/nsubj/ill of/IN/case/cats cats/NNS/nmod/lot [was>were]/VBD/cop/ill ill": (
        "‘was’ should agree with its subject, ‘A lot of cats’: use ‘were’."
    ),
    "New/JJ/amod/York York/NNP/nsubj/big [were>was]/VBD/cop/big big/JJ": (
        "‘were’ should agree with its subject, ‘New York’: use ‘was’."
    ),
    "e - mails/NNS/nsubj/lost [was>were]/VBD/aux/lost lost/VBN": (
        "‘was’ should agree with its subject, ‘e-mails’: use ‘were’."
    ),
    "12/CD/nummod/[apple apple/NN>apples apples/NNS]": (
        "After ‘12’, the noun is plural: ‘apples’, not ‘apple’."
    ),
    "every/DT/det/[days days/NNS>day day/NN]": (
        "After ‘every’, the noun is singular: ‘day’, not ‘days’."
    ),
    "one/CD of/IN/case/[film my film/NN>films my films/NNS]/nmod/one": (
        "After ‘one of’, the noun is plural: ‘films’, not ‘film’."
    ),
    "[this>these]/DT/det/books books/NNS": (
        "‘this’ should agree with its noun, ‘books’: use ‘these’."
    ),
    "get [a/DT/det/results>] good/JJ/amod/results results/NNS": (
        "The article ‘a’ does not go with the plural ‘results’."
    ),
    "[Old>The/DT/det/car old]/JJ/amod/car car/NN": "The noun ‘car’ needs an article here: ‘the’.",
    "ca/MD/aux/[goes n't goes/VBZ>go n't go/VB]": (
        "After ‘can't’, the verb takes its base form: ‘go’, not ‘goes’."
    ),
    "will/MD/aux/ill [is/VBZ>be/VB]/cop/ill ill/JJ": (
        "After ‘will’, the verb takes its base form: ‘be’, not ‘is’."
    ),
    "to/TO/mark/[going going/VBG>go go/VB]": (
        "After ‘to’, the verb takes its base form: ‘go’, not ‘going’."
    ),
    "has/VBZ/aux/[ate ate/VBD>eaten eaten/VBN]": (
        "After ‘has’, the verb is a past participle: ‘eaten’, not ‘ate’."
    ),
    "is/VBZ/aux/[go go/VB>going going/VBG]": (
        "After ‘is’, the verb is a participle: ‘going’, not ‘go’."
    ),
    "without/IN/mark/[ask ask/VB>asking asking/VBG]": (
        "After the preposition ‘without’, the verb ends in -ing: ‘asking’, not ‘ask’."
    ),
    "depends/VBZ [of>on]/IN/case/it it/PRP/obl/depends": (
        "‘depends’ takes the preposition ‘on’ here, not ‘of’."
    ),
    "proud/JJ [>of/IN/case/it] it/PRP/obl/proud": "‘proud’ needs the preposition ‘of’ here.",
    "discuss/VB [about/IN/case/it>] it/PRP/obj/discuss": (
        "‘discuss’ takes its object directly, without ‘about’."
    ),
    "[a>an]/DT hour/NN": "Use ‘an’ before ‘hour’, which starts with a vowel sound.",
    "An/DT user/NN": "Use ‘A’ before ‘user’, which starts with a consonant sound.",
}


@pytest.mark.parametrize(("written", "message"), EXPLAINED.items())
def test_a_message_names_the_governor_that_it_points_at(written, message):
    text, [edit] = checked(written, bias=5.0, pronoun=5.0)
    named = text[edit.governor_start : edit.governor_end]
    assert edit.message == message and f"‘{named}’" in message
    assert not Span(edit.governor_start, edit.governor_end).overlaps(Span(edit.start, edit.end))


@pytest.mark.parametrize(
    ("written", "bias", "message"),
    [
        ("cats/NNS/nsubj/ill [was>were]/VBD/cop/ill ill/JJ", 0.5, "better with ‘cats’ than ‘was’."),
        ("check [>the/DT/det/songs] songs/NNS volume/NN", 0.5, "‘the’ may be missing here."),
        # However sure the model is, a subjunctive need not agree.
        ("If the pose/NN/nsubj/set [were>was]/VBD/cop/set set/JJ", 5, "better here than ‘were’."),
        ("We ask that it/PRP/nsubj/[run>runs] [run/VB>runs/VBZ]", 5, "better here than ‘run’."),
    ],
)
def test_a_message_is_as_sure_as_its_finding(written, bias, message):
    [edit] = checked(written, bias=bias)[1]
    assert edit.message.endswith(message) and " may " in edit.message


@pytest.mark.parametrize(
    "written",
    [
        # The two parses differ.
        "cats/NNS/[nsubj>obl]/ill , dogs/NNS/[obl>nsubj]/ill [was>were]/VBD/cop/ill ill/JJ",
        "12/CD/[dep>nummod]/[apple apple/NN>apples apples/NNS]",
        "depends/VBZ [of>on]/IN/case/it it/PRP/obl/[now>depends] now",
        # The governor changes too.
        "[cat/NN>cats/NNS]/nsubj/ill often [was>were]/VBD/cop/ill ill/JJ",
        # It does not predict the fix.
        "If I/PRP/nsubj/you [was>were]/VBD/cop/you you/PRP",
        "cat/NNS/nsubj/ill [was>were]/VBD/cop/ill ill/JJ",
        "Tom/NNP/nsubj/ill or/CC/cc/I I/PRP/conj/Tom [was>were]/VBD/cop/ill ill/JJ",
        "a/DT/det/number number/NN/nsubj/ill of/IN/case/us us/PRP/nmod/number"
        " [were>was]/VBD/cop/ill ill/JJ",
        "he/PRP/nsubj/ill can/MD/aux/ill often [be/VB>is/VBZ]/cop/ill ill/JJ",
        "2010/CD/nummod/[result result/NN>results results/NNS]",
        "is/VBZ/aux/[boring boring/VBG>bored bored/VBN]",
        "arrive/VB [in>at]/IN/case/night night/NN/obl/arrive",
        "sleep/VB [in>on]/IN/case/it it/PRP/obl/sleep",
        "think/VB [of>about]/IN/case/it it/PRP/obl/think",
        "get [a/DT/det/books>] few/JJ/amod/books books/NNS",
        # Another word is as likely.
        "list/NN of cats that/WDT/nsubj/old [were>was]/VBD/cop/old old/JJ/acl:relcl/list",
        "left school/NN , which/WDT/nsubj/sad [were>was]/VBD/cop/sad sad/JJ/acl:relcl/school",
        "check [>the/DT/det/songs] songs/NNS volume/NN",
        # It is code, or has some in it.
        "Z - files/NNS/nsubj/old [was>were]/VBD/cop/old old/JJ",
        "Tom/NNP/nsubj/ill and/CC/cc/Z Z/NNP/conj/Tom both [was>were]/VBD/cop/ill ill/JJ",
    ],
)
def test_in_doubt_the_message_is_plain(written):
    _, edits = checked(written)
    assert edits
    assert [edit.message for edit in edits if edit.governor_end] == []


def found(source, format="markdown"):
    (sentence,) = sentences(source, format)
    return place(source, sentence, fake_model.edits(sentence.text))


@pytest.mark.parametrize(
    ("source", "format", "governor"),
    [
        ("The **geese** in `a b c` &amp; [here](x)\r\nhonks.", "markdown", "geese"),
        ("> The geese and\n> ducks honks.", "markdown", "geese and\n> ducks"),
        ("The \\emph{geese} of $x + y$ honks.", "latex", "geese"),
        ("x = 1  # The geese here\n       # honks.\n", "python", "geese"),
    ],
)
def test_the_governor_is_found_through_markup(source, format, governor):
    (finding,) = found(source, format)
    assert governor_of(finding).of(source) == governor


def test_a_finding_does_not_point_at_itself():
    edit = Edit(7, 7, (" a",), "M:DET", "", 1.0, governor_start=8, governor_end=11)
    (finding,) = place("She has car.", sentences("She has car.", "plaintext")[0], [edit])
    assert (finding.replacements, governor_of(finding)) == (("a car",), None)


def test_the_governor_follows_its_words_or_goes():
    rng, text = random.Random(0), "All the geese over there honks at us."
    marks, outcomes = [Mark(*found(text), Span(0, len(text)), "").moved(3)], set()
    text = "   " + text
    for _ in range(500):
        ends = sorted(rng.sample(range(len(text) + 1), 4))
        changes = [
            Change(Span(x, rng.choice([x, y])), rng.choice(["", " ", "x", " 😀\n"]))
            for x, y in (ends[:2], ends[2:])
        ]
        for mark in moved_marks(marks, changes, keep_fixes=False):
            governor = governor_of(mark.finding)
            outcomes.add(governor and governor.of(replace(text, changes)))
    assert outcomes == {"geese", None}


@pytest.mark.parametrize(("encoding", "column"), [("utf-8", 11), ("utf-16", 9), ("utf-32", 8)])
def test_related_information(start, encoding, column):  # noqa: F811
    editor = start(RELATED | {"general": {"positionEncodings": [encoding]}}, {"check_on": "save"})

    def related(version):
        (diagnostic,) = editor.diagnostics(version)
        return [x["location"] for x in diagnostic.get("relatedInformation", [])]

    editor.open("The 😀 **geese** here\nhonks.")
    assert related(1) == [{"uri": URI, "range": span(0, column, column + 5)}]
    editor.type(2, span(1, 0), "often\n")
    assert related(2) == [{"uri": URI, "range": span(0, column, column + 5)}]
    editor.type(3, span(0, 0), "Yes.\n\n")
    assert related(3) == [{"uri": URI, "range": span(2, column, column + 5)}]
    editor.type(4, span(2, column + 1, column + 3), "oo")
    assert related(4) == []


def test_no_related_information_unless_the_client_offers_it(start):  # noqa: F811
    editor = start()
    editor.open("The geese here honks.")
    assert ["relatedInformation" in x for x in editor.diagnostics()] == [False]


def test_sarif_points_at_the_governor_and_json_has_no_new_field():
    source = "😀 The *geese* here\nhonks at teh dog."
    files = [Checked("a.md", LineIndex(source), found(source))]
    first, second = json.loads(as_sarif(files, []))["runs"][0]["results"]
    assert [x["physicalLocation"] for x in first["relatedLocations"]] == [
        {
            "artifactLocation": {"uri": "a.md"},
            "region": {"startLine": 1, "startColumn": 8, "endLine": 1, "endColumn": 13},
        }
    ]
    assert "relatedLocations" not in second
    assert not any("governor" in key for row in json.loads(as_json(files)) for key in row)


def test_a_governor_is_kept_in_the_cache(tmp_path, monkeypatch):
    monkeypatch.setenv("GEC_LSP_CACHE", str(tmp_path))
    text = "The geese here honks."
    (edit,) = fake_model.edits(text)
    Cache(b"pack").save({text: (edit,)})
    assert Cache(b"pack").recall([text]) == {text: (edit,)}
