"""gec-lsp checks its own docs, with a baseline for its false alarms and the docs' examples.

Mend the real mistakes that this test shows. Then `python -m tests.test_docs` records the rest.
"""

import sys

from tests.support.common import ROOT, run

BASELINE = ROOT / ".gec-lsp/baseline.json"
DOCS = [*ROOT.glob("*.md"), "clients/vscode/README.md", "docs", "--exclude", "docs/sample*.md"]


def test_the_docs_have_no_finding_outside_the_baseline():
    status, output, errors = run("check", "--baseline", BASELINE, *DOCS, cwd=ROOT)
    assert status == 0, output + errors


if __name__ == "__main__":
    BASELINE.unlink(missing_ok=True)
    # Processors round differently, so a finding just under the threshold here may show elsewhere.
    flags = "--sensitivity", "high", "--write-baseline", BASELINE
    status, _, errors = run("check", *flags, *DOCS, cwd=ROOT)
    print(errors, end="")
    sys.exit(status)
