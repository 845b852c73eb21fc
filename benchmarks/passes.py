"""Processor time of all the passes together, for a page of 300 sentences and for longer texts."""

import argparse
import time
from pathlib import Path

from gec_lsp.checking.passes.prose import Prose
from gec_lsp.checking.passes.table import PASSES, findings_of
from gec_lsp.checking.terms import Terms
from gec_lsp.config.settings import Settings
from gec_lsp.lab.corpora.proofread import proofread_of
from gec_lsp.prose.formats.table import sentences

PAGE = 300
# Every sentence has something for each pass, so that work for each finding shows too.
FAULTY = [
    "The end-effector,of RViz (has a colour .",
    "The end-effector is in Github. Is RViz in colour?",
    "An end effector is Rviz's color.",
    "用 Go 写 C 的账号,再看(账号)。",
    "用Go写帐号，，再看 C 的账号。",
]


def milliseconds(texts, runs):
    """It returns the first run's time, and the best one's."""
    source = "\n\n".join(texts)
    found, times = sentences(source, "markdown"), []
    for _ in range(runs):
        start = time.process_time()
        prose = Prose(source, "markdown", found, Settings(), Terms(source, (x.text for x in found)))
        list(findings_of(prose, PASSES.values(), bool))
        times.append(1000 * (time.process_time() - start))
    return times[0], min(times)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="The folder that holds en/ and zh/.")
    data = parser.parse_args().data
    texts = {x: [row.text for row in proofread_of([data / x], "training")] for x in ("en", "zh")}
    for name, rows in (texts | {"faulty": FAULTY * 4 * PAGE}).items():
        first, page = milliseconds(rows[:PAGE], 5)
        _, long = milliseconds(rows[: 20 * PAGE], 2)
        print(
            f"{name}: {page:.0f} ms for {PAGE} sentences ({first:.0f} ms the first time),"
            f" and {long / page:.1f} times that for 20 times as many"
        )
