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
# Sure findings move less. One this near the threshold of safe fixes may fall on either side.
SAFE_MARGIN = 0.03


def findings():
    """Each is a line's number, the words, their fix and the code; its confidence; its safety."""
    text = "\n\n".join((FOLDER / "sentences.txt").read_text("utf-8").splitlines())
    with Checker(sensitivity="high") as checker:
        for x in checker.check(text, format="markdown"):
            line = text.count("\n\n", 0, x.start) + 1
            fix = next(iter(x.replacements), "(none)")
            yield (
                (str(line), text[x.start : x.end], fix, x.code),
                x.confidence,
                "safe" if x.safe else "unsafe",
            )


def test_the_findings_are_those_of_the_snapshot():
    rows = [x.split("\t") for x in (FOLDER / "findings.tsv").read_text("utf-8").splitlines()]
    now, thresholds = list(findings()), read_manifest(find_pack("open")).calibration.thresholds
    kept, found = {tuple(x[:4]): float(x[4]) for x in rows}, {key: x for key, x, _ in now}
    floor = thresholds["high"]
    changes = [
        (key, kept.get(key), found.get(key))
        for key in sorted(kept.keys() | found.keys())
        if abs(kept.get(key, floor) - found.get(key, floor)) > MARGIN
    ]
    safety = {
        tuple(x[:4]): x[5] for x in rows if abs(float(x[4]) - thresholds["safe"]) > SAFE_MARGIN
    }
    changes += [(key, safe) for key, _, safe in now if safety.get(key, safe) != safe]
    assert len(kept) > 100 and len(changes) <= MOST_CHANGES, changes


if __name__ == "__main__":
    lines = ("\t".join([*key, f"{chance:.2f}", f"{safe}\n"]) for key, chance, safe in findings())
    (FOLDER / "findings.tsv").write_text("".join(lines), "utf-8", newline="\n")
