"""Every finding of the default pack on sentences that a language model wrote, a third correct.

After a change of pack or rule, run this file with Python, and read the diff of `findings.tsv`.
"""

from pathlib import Path

from gec_lsp import Checker
from gec_lsp.packs.manifest import find_pack, read_manifest

FOLDER = Path(__file__).with_name("snapshot")
# Processors round differently, so a finding this near the threshold may come and go.
MARGIN = 0.12
# A rounding may also tip a choice between two fixes, or a sentence's exit.
MOST_CHANGES = 3


def findings():
    """Each is a line's number, the words, their first fix and the code; and its confidence."""
    text = "\n\n".join((FOLDER / "sentences.txt").read_text("utf-8").splitlines())
    with Checker(sensitivity="high") as checker:
        for x in checker.check(text, format="markdown"):
            line = text.count("\n\n", 0, x.start) + 1
            fix = next(iter(x.replacements), "(none)")
            yield (str(line), text[x.start : x.end], fix, x.code), x.confidence


def test_the_findings_are_those_of_the_snapshot():
    rows = [x.split("\t") for x in (FOLDER / "findings.tsv").read_text("utf-8").splitlines()]
    kept, found = {tuple(x[:4]): float(x[4]) for x in rows}, dict(findings())
    floor = read_manifest(find_pack("open")).calibration.threshold("high")
    changes = [
        (key, kept.get(key), found.get(key))
        for key in sorted(kept.keys() | found.keys())
        if abs(kept.get(key, floor) - found.get(key, floor)) > MARGIN
    ]
    assert len(kept) > 100 and len(changes) <= MOST_CHANGES, changes


if __name__ == "__main__":
    lines = ("\t".join([*key, f"{confidence:.2f}\n"]) for key, confidence in findings())
    (FOLDER / "findings.tsv").write_text("".join(lines), "utf-8", newline="\n")
