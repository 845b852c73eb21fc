"""Running the application until it is stopped, on this machine or on a cluster that is joined."""

import logging
import os
import re
import signal
import socket
import sys
import time
from collections.abc import Callable
from contextlib import ExitStack
from dataclasses import dataclass, replace
from ipaddress import ip_address
from typing import TYPE_CHECKING, NoReturn

from gec_lsp.core.cores import usable_cores
from gec_lsp.core.errors import CheckError
from gec_lsp.pool.options import APPLICATION, Options
from gec_lsp.worker.gpu import why_no_gpu
from gec_lsp.worker.pool_protocol import read_token, token_places

if TYPE_CHECKING:
    from ray import serve

# Serve kills a proxy that takes 15 seconds to start, as one may on a busy machine, and gives up.
SLOW_START = {"RAY_SERVE_PROXY_READY_CHECK_TIMEOUT_S": "60"}


@dataclass(frozen=True)
class Endpoint:
    host: str
    port: int
    address: str | None = None  # Of the cluster to join.
    metrics_port: int | None = None
    route_prefix: str | None = None  # By default the root, unless another application has that.

    @property
    def url(self) -> str:
        return f"http://{f'[{self.host}]' if ':' in self.host else self.host}:{self.port}"

    @property
    def is_loopback(self) -> bool:
        try:
            return ip_address(self.host).is_loopback
        except ValueError:
            return self.host == "localhost"


def run(options: Options, endpoint: Endpoint, say: Callable[[str], object]) -> NoReturn:
    token = read_token()
    if not (token or endpoint.is_loopback):
        raise CheckError(
            f"to listen on {endpoint.host}, the pool needs a token in {token_places()}"
        )
    os.environ["RAY_USAGE_STATS_ENABLED"] = "0"
    if not endpoint.address:
        _require_free(endpoint)
        # Ray's switch for one machine alone, on Linux too: its own ports then stay on loopback.
        os.environ["RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER"] = "0"
        # Serve still opens one port for each replica on every interface. This guards those.
        os.environ["RAY_AUTH_MODE"] = "token"
        os.environ.update(SLOW_START)
    # Ray reads those variables when it is imported.
    import ray
    from ray import serve

    from gec_lsp.pool.application import application

    with ExitStack() as cleanup:
        cleanup.callback(ray.shutdown)
        if endpoint.address:
            _join(endpoint.address)
        else:
            options = _start(options, endpoint.metrics_port)
        signal.signal(signal.SIGTERM, lambda *_: sys.exit(0))
        logging.getLogger("ray.serve").setLevel(logging.WARNING)
        if serve.status().proxies:
            # Serve keeps the address that it was first given, which may be a public one.
            if not token:
                raise CheckError(f"Serve is running there, so put a token in {token_places()}")
            where = "the address that Serve already had"
            cleanup.callback(serve.delete, APPLICATION)
        else:
            where = endpoint.url
            _start_serve(endpoint)
            if endpoint.address:  # A cluster of its own takes everything with it.
                cleanup.callback(_leave)
        say("Loading the models")
        try:
            route = _deploy(application(options, token), endpoint.route_prefix)
        except RuntimeError as error:
            parts = serve.status().applications[APPLICATION].deployments.values()
            cause = next((x.message for x in parts if x.status == "DEPLOY_FAILED"), error)
            raise CheckError(f"the pool did not start: {_cause(cause)}") from error
        say(f"The pool is ready at {where}" + f", under {route}" * (route != "/"))
        while True:
            time.sleep(3600)


def _start_serve(endpoint: Endpoint) -> None:
    import ray
    from ray import serve

    from gec_lsp.pool.application import LOGGING

    try:
        serve.start(
            proxy_location="HeadOnly",
            http_options={"host": endpoint.host, "port": endpoint.port},
            logging_config=LOGGING,
        )
    except (TimeoutError, ray.exceptions.RayError) as error:
        raise CheckError(f"Serve's proxy did not start: {_cause(error)}") from error


def _deploy(application: "serve.Application", route: str | None) -> str:
    """It returns the route that the application got."""
    from ray import serve

    try:
        serve.run(application, name=APPLICATION, route_prefix=route or "/")
    except serve.exceptions.RayServeException as error:
        if route or "is being used" not in str(error):
            raise CheckError(f"the pool did not start: {_cause(error)}") from error
        return _deploy(application, f"/{APPLICATION}")
    return route or "/"


def _leave() -> None:
    """It takes Serve off the cluster too, unless other applications have come to use it."""
    from ray import serve

    serve.delete(APPLICATION)
    if not serve.status().applications:
        serve.shutdown()  # type: ignore[no-untyped-call]


def _require_free(endpoint: Endpoint) -> None:
    """It raises if the port is taken, which Serve would take a minute to find out."""
    family = socket.AF_INET6 if ":" in endpoint.host else socket.AF_INET
    try:
        socket.create_server((endpoint.host, endpoint.port), family=family).close()
    except OSError as error:
        raise CheckError(f"cannot listen at {endpoint.url}: {error.strerror}") from error


def _join(address: str) -> None:
    import ray

    try:
        host, _, port = address.removeprefix("ray://").rpartition(":")
        if host:  # Ray would go on trying for minutes.
            socket.create_connection((host.strip("[]"), int(port)), timeout=10).close()
        ray.init(address, logging_level=logging.WARNING)
    except (OSError, ValueError, RuntimeError, ray.exceptions.RayError) as error:
        raise CheckError(f"cannot join the cluster at {address}: {_cause(error)}") from error


def _start(options: Options, metrics_port: int | None) -> Options:
    """It starts a cluster of this machine alone, and returns the options for it."""
    import ray

    if (gpu_problem := options.device != "cpu" and why_no_gpu()) and options.device == "cuda":
        raise CheckError(gpu_problem)
    most = options.max_replicas or max(options.replicas, usable_cores() // options.threads)
    ray.init(
        "local",
        # Ray only counts them. So each language may use every core while the others are idle.
        num_cpus=len(options.packs) * most * options.threads,
        num_gpus=0 if gpu_problem else None,
        object_store_memory=100_000_000,  # No request is large enough to go there.
        include_dashboard=False,
        logging_level=logging.WARNING,
        _metrics_export_port=metrics_port,
    )
    return replace(options, max_replicas=most)


def _cause(error: Exception | str) -> str:
    """It returns the last line of one of Ray's messages, which hold whole tracebacks."""
    return re.sub(r"^[\w.]+Error: ", "", str(error).strip().rpartition("\n")[2])
