"""The worker process. It answers requests until its standard input closes."""

import json
import signal
import sys
from functools import lru_cache
from pathlib import Path

import cattrs

from gec_lsp.errors import CheckError
from gec_lsp.worker.engines import Correct, load_engine
from gec_lsp.worker.protocol import VERSION, Reply, Request, send, take_stdout


class _WithoutSpacy:
    """lemminflect imports spaCy wherever it is installed, and spaCy imports torch."""

    def find_spec(self, fullname: str, path: object, target: object = None) -> None:
        if fullname == "spacy":
            raise ModuleNotFoundError(fullname)


def main() -> None:
    replies = take_stdout()
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is the parent's to handle.
    sys.meta_path.insert(0, _WithoutSpacy())

    @lru_cache(maxsize=1)
    def engine(pack: str, device: str) -> Correct:
        return load_engine(Path(pack), device, lambda *x: send(replies, Reply(progress=x)))

    for line in sys.stdin.buffer:
        try:
            table = json.loads(line)
            if table["version"] != VERSION:
                raise CheckError("the worker is from another release of gec-lsp: restart gec-lsp")
            request = cattrs.structure(table, Request)
            correct = engine(request.pack, request.device)
            reply = Reply(edits=[tuple(edits) for edits in correct(request.sentences)])
        except CheckError as error:
            reply = Reply(error=str(error))
        send(replies, reply)


if __name__ == "__main__":
    main()
