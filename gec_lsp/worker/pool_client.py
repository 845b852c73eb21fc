"""The pool's HTTP client, with its retries."""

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
from gec_lsp.worker.pool_protocol import CheckRequest, CheckResponse

# All in seconds.
CONNECT_TIMEOUT = 5.0
READ_TIMEOUT = 120.0  # A request waits in the pool while a replica loads its model.
FIRST_WAIT, LONGEST_WAIT = 0.25, 8.0  # Before another try. They double.
# How long it goes on trying: a pool that has never answered is likely a wrong address, one that has
# may be restarting, and a full one is at work. An editor tries again by itself.
UNKNOWN_TIMEOUT, OUTAGE_TIMEOUT, BUSY_TIMEOUT, EDITOR_TIMEOUT = 1.0, 60.0, 600.0, 10.0
# A request may be what stops the replicas, so it is not offered to all of them in turn.
MAX_CRASHES = 4

_tls = cache(ssl.create_default_context)


class _TransientError(CheckError):
    def __init__(
        self, message: str, timeout: float, wait: float = 0, crashed: bool = False
    ) -> None:
        super().__init__(message)
        self.timeout, self.wait, self.crashed = timeout, wait, crashed


class PoolClient:
    """Any number of threads may `ask`. `known` says whether the pool has answered before.

    http.client follows no redirect and uses no proxy, so prose goes to this address and no other.
    """

    def __init__(self, url: str, known: bool) -> None:
        self._url, self._name, self._known = urlsplit(url), f"the pool at {url}", known
        self._token = protocol.read_token()
        self._sockets: set[socket.socket] = set()
        self._closed = threading.Event()

    def ask(self, check: CheckRequest) -> CheckResponse:
        since, crashes = None, 0
        for tries in itertools.count():
            try:
                return self._ask_once(check)
            except _TransientError as error:
                since, crashes = since or time.monotonic(), crashes + error.crashed
                timeout = min(error.timeout, EDITOR_TIMEOUT if check.urgent else math.inf)
                # At random, so that clients that were refused together do not return together.
                wait = max(error.wait, min(FIRST_WAIT * 2**tries, LONGEST_WAIT))
                wait *= random.uniform(1, 1.3)
                if crashes > MAX_CRASHES or time.monotonic() + wait - since > timeout:
                    raise
                if self._closed.wait(wait):
                    break
        raise CheckError("the worker was closed")

    def close(self) -> None:
        """It hangs up, which frees waiting threads and has the pool drop their work."""
        self._closed.set()
        for waiting in list(self._sockets):
            with suppress(OSError):
                waiting.shutdown(socket.SHUT_RDWR)

    def _ask_once(self, check: CheckRequest) -> CheckResponse:
        try:
            status, retry_after, body = self._post(json.dumps(asdict(check)).encode())
        except (OSError, HTTPException, UnicodeError) as error:  # The last is for "a..b".
            cause = getattr(error, "strerror", None) or str(error)
            message = f"cannot reach {self._name}: {cause.strip()[:200]}"
            if isinstance(error, ssl.SSLCertVerificationError):
                raise CheckError(f"{message}. SSL_CERT_FILE can name its authority") from error
            timeout = OUTAGE_TIMEOUT if self._known else UNKNOWN_TIMEOUT
            raise _TransientError(message, timeout) from error
        table = _table(body)
        if table and table["version"] != protocol.VERSION:
            raise CheckError(
                f"{self._name} speaks protocol {table['version']}, not {protocol.VERSION}: install"
                " the same release of gec-lsp at both ends"
            )
        if status == HTTPStatus.OK:
            with suppress(cattrs.BaseValidationError):
                answer = cattrs.structure(table, CheckResponse)
                if len(answer.edits) == len(check.sentences):
                    return answer
        raise self._refusal(status, table.get("error"), retry_after, body)

    def _refusal(self, status: int, error: object, retry_after: str, body: bytes) -> CheckError:
        """It returns a response's error. Without an `error`, the response is from a proxy."""
        name, cause = self._name, error or f"HTTP status {status}"
        if status == HTTPStatus.UNAUTHORIZED:
            fault = "refused the token: correct it" if self._token else "needs a token: put it"
            return CheckError(f"{name} {fault} in {protocol.token_places()}")
        if 300 <= status < 400:
            return CheckError(f"{name} redirects elsewhere: put the right address in worker_url")
        if status in (429, 503):
            wait = int(retry_after) if retry_after.isdecimal() else 0
            timeout = BUSY_TIMEOUT if error else OUTAGE_TIMEOUT
            return _TransientError(f"{name} is busy: {cause}", timeout, wait)
        if status >= 500 or status == HTTPStatus.REQUEST_TIMEOUT:
            crashed = status == HTTPStatus.INTERNAL_SERVER_ERROR
            return _TransientError(
                f"{name} keeps failing: {cause}", OUTAGE_TIMEOUT, crashed=crashed
            )
        if b"/-/routes" in body:  # Serve opens its port before it has the application.
            return _TransientError(
                f"{name} has not started: Serve runs alone there", OUTAGE_TIMEOUT
            )
        if error:
            return CheckError(f"{name} refused the request: {error}")
        return CheckError(f"{self._url.geturl()} is not a pool of gec-lsp ({cause})")

    def _post(self, body: bytes) -> tuple[int, str, bytes]:
        """It returns the status, Retry-After and body. A kept connection would time out."""
        url, headers = self._url, {"Content-Type": "application/json"}
        if self._token:
            headers["Authorization"] = f"Bearer {self._token}"
        connection = (
            HTTPSConnection(url.netloc, timeout=CONNECT_TIMEOUT, context=_tls())
            if url.scheme == "https"
            else HTTPConnection(url.netloc, timeout=CONNECT_TIMEOUT)
        )
        with closing(connection):
            connection.connect()
            self._sockets.add(sock := connection.sock)
            try:
                if self._closed.is_set():
                    raise ConnectionAbortedError
                sock.settimeout(READ_TIMEOUT)
                connection.request("POST", url.path + protocol.CHECK, body, headers)
                with connection.getresponse() as response:
                    retry_after = response.getheader("Retry-After", "")
                    return response.status, retry_after, response.read()
            finally:
                self._sockets.remove(sock)


def _table(body: bytes) -> dict[str, Any]:
    """It returns a body's table, or an empty one unless it is in some version of the protocol."""
    with suppress(ValueError, RecursionError):
        match json.loads(body):
            case {"version": int()} as table:
                return dict(table)
    return {}
