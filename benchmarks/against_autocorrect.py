"""The passes on proofread manuals: beside AutoCorrect in Chinese, and alone in English.

Needs `pip install autocorrect-py`.
"""

import argparse
from collections import Counter
from contextlib import closing
from difflib import SequenceMatcher
from pathlib import Path

from gec_lsp.checking.workers import Workers
from gec_lsp.core.text import Span
from gec_lsp.lab.corpora.proofread import proofread_of
from gec_lsp.lab.evaluation.proofread import Fix, checked, first_fixes, score, totals


def autocorrect(text):
    import autocorrect_py

    new = autocorrect_py.format_for(text, "markdown")
    steps = SequenceMatcher(None, text, new, autojunk=False).get_opcodes()
    return [Fix(Span(a, b), new[c:d]) for kind, a, b, c, d in steps if kind != "equal"]


def findings(sentences, model):
    with closing(Workers()) as workers:
        for sentence in sentences:
            yield checked(workers, sentence, model).findings()


def report(name, sentences, fixes):
    found = totals(sentences, fixes)
    mended, mistakes = found.mended["punctuation"], found.mistakes["punctuation"]
    print(f"{name}: {found}\n  punctuation: {100 * mended / mistakes:.1f}% of {mistakes} mended")


def chinese(sentences, model):
    theirs = [autocorrect(x.text) for x in sentences]
    report("AutoCorrect", sentences, theirs)
    # The labels leave out spaces, and the scorer leaves out our findings of them.
    marks = [[x for x in fixes if x.new != " " or x.span.start < x.span.end] for fixes in theirs]
    report("AutoCorrect, less the spaces that it adds", sentences, marks)
    ours = list(findings(sentences, model))
    report("gec-lsp", sentences, map(first_fixes, ours))
    report("gec-lsp, safe fixes", sentences, (first_fixes(x for x in y if x.safe) for y in ours))


def english(sentences, model):
    fixes = list(map(first_fixes, findings(sentences, model)))
    report("gec-lsp, in English", sentences, fixes)
    spaces = Counter()
    for sentence, made in zip(sentences, fixes, strict=True):
        for mark, is_mended in score(sentence, made).mistakes:
            old = mark.span.of(sentence.text)
            if mark.kind == "punctuation" and old.replace(" ", "") == mark.new.replace(" ", ""):
                spaces[is_mended] += 1
                if not is_mended:
                    print(f"  missed: {sentence.text[max(0, mark.start - 20) : mark.end + 20]!r}")
    print(f"  misplaced spaces: {spaces[True]} of {spaces.total()} mended")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="The folder that holds en/ and zh/.")
    parser.add_argument("--split", choices=("development", "test"), default="test")
    parser.add_argument("--model", action="store_true", help="Add the default packs' findings.")
    arguments = parser.parse_args()
    for folder, measure in (("zh", chinese), ("en", english)):
        measure(proofread_of([arguments.data / folder], arguments.split), arguments.model)
