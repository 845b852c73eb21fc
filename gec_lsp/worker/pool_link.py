"""Putting a question to a pool, again and again while that may help."""

import itertools
import json
import math
import random
import socket
import ssl
import threading
import time
from contextlib import closing, suppress
from dataclasses import asdict
from functools import cache
from http import HTTPStatus
from http.client import HTTPConnection, HTTPException, HTTPSConnection
from typing import Any
from urllib.parse import urlsplit

import cattrs

from gec_lsp.core.errors import CheckError
from gec_lsp.worker import pool_protocol as protocol
from gec_lsp.worker.pool_protocol import Answer, Question

# All in seconds.
CONNECTING = 5.0
SILENCE = 120.0  # A request waits in the pool while a replica loads its model.
FIRST_WAIT, LONGEST_WAIT = 0.25, 8.0  # Before another try. They double.
# How long it goes on trying: a pool that has never answered is likely a wrong address, one that has
# may be restarting, and a full one is at work. An editor tries again by itself.
UNKNOWN_PATIENCE, OUTAGE_PATIENCE, FULL_PATIENCE, EDITOR_PATIENCE = 1.0, 60.0, 600.0, 10.0
# A request may be what stops the replicas, so it is not offered to all of them in turn.
MOST_LOSSES = 4

_tls = cache(ssl.create_default_context)


class _PassingError(CheckError):
    def __init__(self, message: str, patience: float, wait: float = 0, lost: bool = False) -> None:
        super().__init__(message)
        self.patience, self.wait, self.lost = patience, wait, lost


class Link:
    """Any number of threads may `ask`. `known` says whether the pool has answered before.

    http.client follows no redirect and uses no proxy, so prose goes to this address and no other.
    """

    def __init__(self, url: str, known: bool) -> None:
        self._url, self._name, self._known = urlsplit(url), f"the pool at {url}", known
        self._token = protocol.read_token()
        self._sockets: set[socket.socket] = set()
        self._closed = threading.Event()

    def ask(self, question: Question) -> Answer:
        since, losses = None, 0
        for tries in itertools.count():
            try:
                return self._ask_once(question)
            except _PassingError as error:
                since, losses = since or time.monotonic(), losses + error.lost
                patience = min(error.patience, EDITOR_PATIENCE if question.urgent else math.inf)
                # At random, so that clients that were refused together do not return together.
                wait = max(error.wait, min(FIRST_WAIT * 2**tries, LONGEST_WAIT))
                wait *= random.uniform(1, 1.3)
                if losses > MOST_LOSSES or time.monotonic() + wait - since > patience:
                    raise
                if self._closed.wait(wait):
                    break
        raise CheckError("the worker was closed")

    def close(self) -> None:
        """Hangs up, which frees the threads that wait, and tells the pool to drop their work."""
        self._closed.set()
        for waiting in list(self._sockets):
            with suppress(OSError):
                waiting.shutdown(socket.SHUT_RDWR)

    def _ask_once(self, question: Question) -> Answer:
        try:
            status, retry_after, body = self._post(json.dumps(asdict(question)).encode())
        except (OSError, HTTPException, UnicodeError) as error:  # The last is for "a..b".
            cause = getattr(error, "strerror", None) or str(error)
            message = f"cannot reach {self._name}: {cause.strip()[:200]}"
            if isinstance(error, ssl.SSLCertVerificationError):
                raise CheckError(f"{message}. SSL_CERT_FILE can name its authority") from error
            patience = OUTAGE_PATIENCE if self._known else UNKNOWN_PATIENCE
            raise _PassingError(message, patience) from error
        table = _table(body)
        if table and table["version"] != protocol.VERSION:
            raise CheckError(
                f"{self._name} speaks protocol {table['version']}, not {protocol.VERSION}: install"
                " the same release of gec-lsp at both ends"
            )
        if status == HTTPStatus.OK:
            with suppress(cattrs.BaseValidationError):
                answer = cattrs.structure(table, Answer)
                if len(answer.edits) == len(question.sentences):
                    return answer
        raise self._refusal(status, table.get("error"), retry_after, body)

    def _refusal(self, status: int, error: object, retry_after: str, body: bytes) -> CheckError:
        """Without an `error`, it is from Serve's proxy, or from another in front of that."""
        name, cause = self._name, error or f"HTTP status {status}"
        if status == HTTPStatus.UNAUTHORIZED:
            fault = "refused the token: correct it" if self._token else "needs a token: put it"
            return CheckError(f"{name} {fault} in {protocol.token_places()}")
        if 300 <= status < 400:
            return CheckError(f"{name} redirects elsewhere: put the right address in worker_url")
        if status in (429, 503):
            wait = int(retry_after) if retry_after.isdecimal() else 0
            patience = FULL_PATIENCE if error else OUTAGE_PATIENCE
            return _PassingError(f"{name} is busy: {cause}", patience, wait)
        if status >= 500 or status == HTTPStatus.REQUEST_TIMEOUT:
            lost = status == HTTPStatus.INTERNAL_SERVER_ERROR
            return _PassingError(f"{name} keeps failing: {cause}", OUTAGE_PATIENCE, lost=lost)
        if b"/-/routes" in body:  # Serve opens its port before it has the application.
            return _PassingError(f"{name} has not started: Serve runs alone there", OUTAGE_PATIENCE)
        if error:
            return CheckError(f"{name} refused the request: {error}")
        return CheckError(f"{self._url.geturl()} is not a pool of gec-lsp ({cause})")

    def _post(self, body: bytes) -> tuple[int, str, bytes]:
        """On a connection of its own, since a writer's pauses would outlast a kept one."""
        url, headers = self._url, {"Content-Type": "application/json"}
        if self._token:
            headers["Authorization"] = f"Bearer {self._token}"
        connection = (
            HTTPSConnection(url.netloc, timeout=CONNECTING, context=_tls())
            if url.scheme == "https"
            else HTTPConnection(url.netloc, timeout=CONNECTING)
        )
        with closing(connection):
            connection.connect()
            self._sockets.add(line := connection.sock)
            try:
                if self._closed.is_set():
                    raise ConnectionAbortedError
                line.settimeout(SILENCE)
                connection.request("POST", url.path + protocol.CHECK, body, headers)
                with connection.getresponse() as response:
                    retry_after = response.getheader("Retry-After", "")
                    return response.status, retry_after, response.read()
            finally:
                self._sockets.remove(line)


def _table(body: bytes) -> dict[str, Any]:
    """Empty unless it is in some version of the protocol."""
    with suppress(ValueError, RecursionError):
        match json.loads(body):
            case {"version": int()} as table:
                return dict(table)
    return {}
