"""Chinese sentences a second, for each pack, on development prose. Run it on an idle machine."""

import argparse
import random
from pathlib import Path

from workload import seconds

from gec_lsp import Checker
from gec_lsp.lab.corpora.files import find
from gec_lsp.lab.corpora.prose import read_prose

if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="The folder that holds prose/.")
    parser.add_argument("--sentences", type=int, default=200)
    arguments = parser.parse_args()
    prose = read_prose(find([arguments.data], "prose/*.han[st].tsv"), "development")
    drawn = random.Random(0).sample(prose, arguments.sentences)
    print(f"{len(drawn)} sentences, of {sum(map(len, drawn)) / len(drawn):.0f} characters each")
    for pack in ("open", "learner", "paper"):
        with Checker(chinese_pack=pack) as checker:
            checker.check("这句话用来加载模型。")
            taken = seconds(checker.check, "\n\n".join(drawn))
        print(f"{pack}: {len(drawn) / taken:.1f} sentences a second")
