"""The real pool, around an engine that echoes each sentence, and does as its first word says.

As a script it is `gec-lsp`, and `build` is for a Serve config file. Each batch is appended to the
file `batches` in the cluster's folder.
"""

import json
import os
import time
from pathlib import Path

from gec_lsp.core.edit import Edit
from gec_lsp.pool import application
from gec_lsp.pool.replica import Replica


def correct_all(sentences):
    folder = Path(os.environ["RAY_TMPDIR"])
    with (folder / "batches").open("a") as file:
        file.write(json.dumps([os.getpid(), sentences]) + "\n")
    for sentence in sentences:
        word = sentence.partition(" ")[0]
        if word == "Raise":
            raise KeyError(sentence)
        while word == "Hold" and (folder / "hold").exists():
            time.sleep(0.02)
        time.sleep(0.05 if word == "Slow" else 0.002)
    return [[Edit(0, len(x), (x.upper(),), "R:OTHER", "Echo.", 1.0)] for x in sentences]


class FakeReplica(Replica):
    def load(self, pack, device):
        return correct_all


application.Replica = FakeReplica
build = application.build

if __name__ == "__main__":
    import tests.support.fake_pool  # noqa: F401  Replicas find the class by that name.
    from gec_lsp.cli.main import main

    main()
