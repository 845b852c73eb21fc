"""`check --changed` on one line of a large repository, against checking that line alone."""

import argparse
import json
import random
import resource
import statistics
import subprocess
import sys
import tempfile
from pathlib import Path

from workload import documentation, seconds, with_one_error

COMMAND = [Path(sys.executable).with_name("gec-lsp"), "check", "--no-cache", "--format", "json"]


def make_repository(folder, files):
    prose, rng = documentation(1000), random.Random(0)
    for number in range(files):
        path = folder / f"part{number % 100}" / f"page{number}.md"
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text("\n\n".join([f"# Page {number}", *rng.sample(prose, 40), ""]))
    identity = "-c", "user.name=Benchmark", "-c", "user.email=benchmark@example.com"
    for words in (["init"], ["add", "."], ["commit", "--message", "Start"]):
        subprocess.run(["git", *identity, *words], cwd=folder, check=True, capture_output=True)


def processor_seconds():
    used = resource.getrusage(resource.RUSAGE_CHILDREN)
    return used.ru_utime + used.ru_stime


def measure(files, runs, folder):
    make_repository(repository := folder / "repository", files)
    line, _ = with_one_error(2)[-1]
    (folder / "line.md").write_text(line)
    with (repository / "part0" / "page0.md").open("a") as page:
        print(f"\n{line}", file=page)
    reports = set()

    def check(argument):
        done = subprocess.run([*COMMAND, argument], cwd=repository, stdout=subprocess.PIPE)
        assert done.returncode == 1, "The line must have a finding."
        reports.add(tuple(row["fingerprint"] for row in json.loads(done.stdout)))

    ways = {"the line alone": folder / "line.md", "--changed": "--changed"}
    check(ways["the line alone"])  # It may have to build the model.
    times = {name: [] for name in ways}
    for _ in range(runs):  # In turns, so that a change in the machine's load meets both.
        for name, argument in ways.items():
            start = processor_seconds()
            times[name].append((seconds(check, argument), processor_seconds() - start))
    assert len(reports) == 1, "The two must find the same."
    medians = {name: [*map(statistics.median, zip(*x, strict=True))] for name, x in times.items()}
    for name, (wall, processor) in medians.items():
        print(f"{name}: median {wall:.2f} s, and {processor:.2f} s of processor time")
    return medians["--changed"][0] / medians["the line alone"][0]


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--files", type=int, default=5000, help="Each has 40 sentences.")
    parser.add_argument("--runs", type=int, default=5)
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        ratio = measure(arguments.files, arguments.runs, Path(folder))
    print(f"{arguments.files:,} files: --changed takes {ratio:.2f} times as long, of at most 2.")
    sys.exit(ratio > 2)
