"""The server's speed and memory on the CPU, from an empty cache. Run it on an idle machine."""

import argparse
import tempfile
import time
from pathlib import Path

import comparison
import memory
import responsiveness
import scaling

# In this order: `memory` must see the packs being built, and `comparison` loads torch.
PARTS = {x.__name__: x for x in (scaling, memory, responsiveness, comparison)}

if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", choices=PARTS, action="append", help="A part to run.")
    parser.add_argument("--sentences", type=int, default=200, help="Of documentation.")
    parser.add_argument("--data", type=Path, action="append", help="Compare on its manuals.")
    parser.add_argument("--edits", type=int, default=20, help="How many latencies, from 2 to 50.")
    parser.add_argument("--book", type=int, default=1_000_000, help="The large document's size.")
    parser.add_argument("--keystrokes", type=int, default=10_000, help="The edits for memory.")
    parser.add_argument("--size", type=int, default=10_000, help="The smaller size, for scaling.")
    parser.add_argument("--every-language", action="store_true", help="Scale all of Pygments'.")
    parser.add_argument("--english-only", action="store_true", help="Do not load Chinese.")
    parser.add_argument("--no-generate", action="store_true", help="Leave that baseline out.")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        for name, part in PARTS.items():
            if name in (arguments.only or PARTS):
                start = time.perf_counter()
                part.measure(arguments, folder)
                print(f"({name} took {time.perf_counter() - start:.0f} seconds)\n", flush=True)
