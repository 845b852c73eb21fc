import random

from lemminflect import getAllInflections, getAllLemmas

from gec_lsp.engines.english.lexicon.inflection import base_forms, past_tense
from gec_lsp.engines.english.lexicon.lists import Lines, table


def test_its_tables_say_what_the_library_does():
    words = random.Random(1).sample(sorted(table("counts")), 1500)
    for word in [*words, *"was 'd all go lie burn put i , # a,b".split(), ""]:
        assert base_forms(word) == {kind: list(x) for kind, x in getAllLemmas(word).items()}, word
        if word not in "be can may will shall must ought dare".split():
            assert past_tense(word) == getAllInflections(word, "VERB").get("VBD", [None])[0], word


def test_a_list_gives_the_lines_of_a_whole_word_in_any_order():
    lines = Lines(["cat\t1", "a", "cats\t2", "ca\t3", "cat\t4"], "\t")
    found = [lines.values(word) for word in ("cat", "cats", "ca", "a", "catsup", "c", "")]
    assert found == [["1", "4"], ["2"], ["3"], [""], [], [], []]
