"""Harper, codespell and gec-lsp on the same test sentences, accepting each one's first suggestion.

Run `npm install` in this folder first. Needs the `train` extra, and `pip install codespell`.
"""

import argparse
import json
import re
import subprocess
import sys
from contextlib import closing
from pathlib import Path

import plots

from gec_lsp import Finding
from gec_lsp.cli.reports.progress import progress
from gec_lsp.config.settings import Settings
from gec_lsp.core.edit import SENSITIVITIES
from gec_lsp.core.text import Span
from gec_lsp.lab.corpora.fixes import FORMAT, fixes_of
from gec_lsp.lab.corpora.m2 import detokenise
from gec_lsp.lab.corpora.proofread import proofread_of
from gec_lsp.lab.evaluation import proofread
from gec_lsp.lab.evaluation.english import clean_prose
from gec_lsp.lab.evaluation.english.errant_scores import Score, learner_sentences, score
from gec_lsp.lab.evaluation.english.fixes import by_kind
from gec_lsp.lab.evaluation.english.measures import THRESHOLDS, Evaluation

SAMPLE = 2000


def harper(texts, format):
    done = subprocess.run(
        ["node", Path(__file__).with_name("harper.mjs")],
        input=json.dumps({"format": format, "texts": texts}).encode(),
        stdout=subprocess.PIPE,
        check=True,
    )
    return json.loads(done.stdout)


def codespell(texts):
    """It returns codespell's findings in the form of Harper's lints."""
    command = [sys.executable, "-m", "codespell_lib", "--stdin-single-line", "-"]
    done = subprocess.run(command, input="\n".join(texts), capture_output=True, text=True)
    found = [[] for _ in texts]
    for line, wrong, right in re.findall(r"(?m)^(\d+): (\S+) ==> ([^,|\n]+)", done.stdout):
        for word in re.finditer(rf"\b{re.escape(wrong)}\b", texts[int(line) - 1]):
            lint = {"start": word.start(), "end": word.end(), "fix": right.strip()}
            found[int(line) - 1].append(lint)
    assert any(found), done.stderr
    return found


def first_fixes(lints):
    """It returns each lint's first fix. Of lints that overlap, only the first counts."""
    changes = []
    for lint in lints:
        span = Span(lint["start"], lint["end"])
        if lint["fix"] is not None and not any(span.overlaps(other) for other, _ in changes):
            changes.append((span, lint["fix"]))
    return changes


def as_findings(lints):
    """It returns the lints as findings, including those that have no suggestion."""
    fixes = [(span, (fix,)) for span, fix in first_fixes(lints)]
    fixes += [(Span(x["start"], x["end"]), ()) for x in lints if x["fix"] is None]
    return [Finding(*span, "", "", replacements, 1.0) for span, replacements in fixes]


def measure_fixes(folders):
    """It scores Harper and codespell on the proofread manuals, and on documentation's fixes."""
    manuals, pairs = proofread_of(folders, "test"), fixes_of(folders, "test")
    for name, check in {"Harper": lambda x: harper(x, FORMAT), "codespell": codespell}.items():
        found = [*map(as_findings, check([x.text for x in manuals]))]
        print(f"{name}, proofread manuals", *proofread.by_kind(manuals, found), sep="\n")
        found = map(as_findings, check([x.source for x in pairs]))
        print(f"{name}, fixes", *by_kind(pairs, found), sep="\n")


def measure_harper(folders):
    measure_fixes(folders)
    sentences = learner_sentences(folders, "test")
    lints = harper([detokenise(sentence.tokens)[0] for sentence in sentences], "plaintext")
    total = score(sentences, map(first_fixes, lints))["all"]
    print(f"Harper: P {total.precision:.1f}, R {total.recall:.1f}, F0.5 {total.f():.1f}")
    for kind, texts in clean_prose.clean_sentences(folders, "test", SAMPLE).items():
        kinds = [{lint["kind"] for lint in found} for found in harper(texts, clean_prose.FORMAT)]
        every = 100 * sum(map(bool, kinds)) / len(texts)
        grammar = 100 * sum(bool(found - {"Spelling"}) for found in kinds) / len(texts)
        print(f"Harper, {kind} prose: {every:.1f} in 100; {grammar:.1f} without spelling")
    return total


def measure_ours(folders, pack, harpers, pictures):
    with (
        progress() as report,
        closing(Evaluation(pack, folders, "test", SENSITIVITIES, report, Settings())) as run,
    ):
        print(*run.proofread(), *run.fixes(), *run.errors(), *run.false_alarms(SAMPLE), sep="\n")
        if pictures:
            curve = [sum(run.counts("errors", x), Score()) for x in THRESHOLDS]
            ours = {x: sum(run.counts("errors", x), Score()) for x in SENSITIVITIES}
            pictures.mkdir(parents=True, exist_ok=True)
            (pictures / "reliability.svg").write_text(plots.reliability(run.reliability()))
            (pictures / "precision-recall.svg").write_text(
                plots.precision_recall(curve, ours, harpers)
            )


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, action="append", required=True)
    parser.add_argument("--only", choices=["harper", "gec-lsp"])
    parser.add_argument("--english-pack", default=Settings.english_pack, metavar="PACK")
    parser.add_argument("--plots", type=Path, metavar="FOLDER", help="write two SVG files there")
    arguments = parser.parse_args()
    if arguments.plots and arguments.only == "harper":
        parser.error("--plots needs gec-lsp's figures")
    harpers = measure_harper(arguments.data) if arguments.only != "gec-lsp" else None
    if arguments.only != "harper":
        measure_ours(arguments.data, arguments.english_pack, harpers, arguments.plots)
