"""The pool's HTTP side: it lets a request in, or says why not, and hands it to its language."""

import asyncio
import hashlib
import hmac
import json
import time
from collections.abc import Mapping
from dataclasses import asdict, replace
from http import HTTPStatus
from typing import Any

from ray import serve
from ray.exceptions import RayError
from ray.serve.exceptions import BackPressureError, DeploymentUnavailableError
from ray.serve.handle import DeploymentHandle
from starlette.requests import Request
from starlette.responses import Response

from gec_lsp.core.languages import LANGUAGES, Language
from gec_lsp.worker import pool_protocol as protocol
from gec_lsp.worker.pool_protocol import CheckRequest, CheckResponse

RETRY_AFTER = 1  # seconds
COUNT_EVERY = 2.0  # Seconds for which a count of the replicas is reused.


class RefusalError(Exception):
    """Its message never quotes the request."""

    def __init__(self, status: HTTPStatus, message: str) -> None:
        super().__init__(message)
        self.status = status


def digest(token: str) -> bytes:
    """It returns a token's hash, which is all that the cluster gets, as it stores arguments."""
    return hashlib.sha256(token.encode()).digest()


class Gateway:
    def __init__(self, models: Mapping[Language, DeploymentHandle[Any]], key: bytes | None) -> None:
        self._models, self._key = models, key
        self._replicas, self._counted = dict.fromkeys(models, 0), -COUNT_EVERY

    async def __call__(self, request: Request) -> Response:
        try:
            prefix = request.scope.get("root_path", "")  # The application's route in Serve.
            match request.method, request.url.path.removeprefix(prefix):
                case "GET", protocol.HEALTH:
                    replicas = await self._count()
                    well = all(replicas.values())
                    status = HTTPStatus.OK if well else HTTPStatus.SERVICE_UNAVAILABLE
                    return _response(status, {"replicas": replicas})
                case "POST", protocol.CHECK:
                    self._authenticate(request)
                    answer = await self._ask(self._parse(await _body(request)))
                    return _response(HTTPStatus.OK, asdict(answer))
            routes = f"POST {protocol.CHECK} and GET {protocol.HEALTH}"
            raise RefusalError(HTTPStatus.NOT_FOUND, f"it has only {routes}")
        except RefusalError as refusal:
            return _response(refusal.status, {"error": str(refusal)})

    def _authenticate(self, request: Request) -> None:
        scheme, _, token = request.headers.get("authorization", "").partition(" ")
        if self._key and not (
            scheme.lower() == "bearer" and hmac.compare_digest(digest(token), self._key)
        ):
            raise RefusalError(HTTPStatus.UNAUTHORIZED, "the token is missing or wrong")

    def _parse(self, body: bytes) -> CheckRequest:
        try:
            table = json.loads(body)
        except (ValueError, RecursionError):
            raise RefusalError(HTTPStatus.BAD_REQUEST, "the body is not JSON") from None
        match {"urgent": False} | table if isinstance(table, dict) else None:
            case {"version": version} if version != protocol.VERSION:
                raise RefusalError(HTTPStatus.BAD_REQUEST, f"it speaks version {protocol.VERSION}")
            case {
                "version": _,
                "language": str(code),
                "sentences": list(sentences),
                "urgent": bool(urgent),
                **others,
            } if not others and all(isinstance(x, str) for x in sentences):
                pass
            case _:
                form = "version, language, sentences (a list of strings) and perhaps urgent"
                raise RefusalError(HTTPStatus.BAD_REQUEST, f"the body must hold only {form}")
        if not (language := next((x for x in self._models if x == code), None)):
            names = " and ".join(LANGUAGES[x].name for x in self._models)
            advice = "leave the others out of the languages setting"
            raise RefusalError(HTTPStatus.BAD_REQUEST, f"it serves only {names}, so {advice}")
        most, longest = protocol.MAX_SENTENCES, protocol.LONGEST_SENTENCE
        if len(sentences) > most or any(len(x) > longest for x in sentences):
            limit = f"the limit is {most} sentences, each of {longest:,} characters"
            raise RefusalError(HTTPStatus.REQUEST_ENTITY_TOO_LARGE, limit)
        return CheckRequest(language, sentences, urgent)

    async def _ask(self, check: CheckRequest) -> CheckResponse:
        """It returns a replica's response. If the client goes, Serve cancels both calls."""
        try:
            answer: CheckResponse | None = await self._models[check.language].remote(check)
        except BackPressureError:
            answer = None
        except (RayError, DeploymentUnavailableError):
            failure = f"its {LANGUAGES[check.language].name} model stopped"
            raise RefusalError(HTTPStatus.INTERNAL_SERVER_ERROR, failure) from None
        if not answer:
            raise RefusalError(HTTPStatus.SERVICE_UNAVAILABLE, "its queue is full")
        # An edit does not wait for a count that it has no use for.
        replicas = self._replicas if check.urgent else await self._count()
        return replace(answer, requests=answer.requests * max(1, replicas[check.language]))

    async def _count(self) -> dict[Language, int]:
        """It returns how many replicas of each language are running."""
        if time.monotonic() - self._counted > COUNT_EVERY:
            self._counted = time.monotonic()
            application = serve.get_replica_context().app_name
            found = (await asyncio.to_thread(serve.status)).applications[application].deployments
            self._replicas = {
                x: found[handle.deployment_name].replica_states.get("RUNNING", 0)  # type: ignore[call-overload]
                for x, handle in self._models.items()
            }
        return self._replicas


async def _body(request: Request) -> bytes:
    """It returns a request's body. It counts as it reads, since a chunked one states no length."""
    body = b""
    async for chunk in request.stream():
        if len(body := body + chunk) > protocol.LARGEST_BODY:
            limit = f"the limit is {protocol.LARGEST_BODY:,} bytes"
            raise RefusalError(HTTPStatus.REQUEST_ENTITY_TOO_LARGE, limit)
    return body


def _response(status: HTTPStatus, table: Mapping[str, object]) -> Response:
    headers = {
        HTTPStatus.UNAUTHORIZED: {"WWW-Authenticate": "Bearer"},
        HTTPStatus.SERVICE_UNAVAILABLE: {"Retry-After": str(RETRY_AFTER)},
    }.get(status)
    # Not Starlette's JSONResponse, which cannot encode a lone surrogate.
    body = json.dumps({"version": protocol.VERSION, **table})
    return Response(body, status, headers, "application/json")
