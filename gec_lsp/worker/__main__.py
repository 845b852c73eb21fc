"""The worker process. It answers requests until its standard input closes, or it has been idle."""

import os
import signal
import threading
from queue import Empty, SimpleQueue
from typing import BinaryIO

from gec_lsp.core.errors import CheckError
from gec_lsp.worker.host import Host
from gec_lsp.worker.protocol import Reply, Request, receive, send, take_stdout


def _take_stdin() -> BinaryIO:
    """It returns the real standard input. On Windows, a read of it can block a library's load."""
    stream = os.fdopen(os.dup(0), "rb")
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    return stream


def _listen(stream: BinaryIO, lines: SimpleQueue[bytes]) -> None:
    for line in stream:
        lines.put(line)
    os._exit(0)  # The parent is gone, so not even a download or a build is worth finishing.


def main() -> None:
    replies = take_stdout()
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is the parent's to handle.
    lines: SimpleQueue[bytes] = SimpleQueue()
    threading.Thread(target=_listen, args=(_take_stdin(), lines), daemon=True).start()
    host, idle = Host(lambda reply: send(replies, reply)), None
    while True:
        try:
            request = receive(lines.get(timeout=idle), Request)
        except Empty:
            return
        except CheckError as error:
            send(replies, Reply(error=str(error)))
        else:
            host.answer(request)
            idle = min(request.idle, threading.TIMEOUT_MAX) or None


if __name__ == "__main__":
    main()
