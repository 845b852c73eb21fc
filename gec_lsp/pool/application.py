"""The Serve application: a gateway, and a deployment for each language."""

import time
from collections.abc import Mapping

import cattrs
import ray
from ray import serve

from gec_lsp.core.errors import CheckError
from gec_lsp.core.languages import LANGUAGES, Language
from gec_lsp.pool.gateway import Gateway, digest
from gec_lsp.pool.options import Options
from gec_lsp.pool.replica import MAX_REQUESTS, Replica
from gec_lsp.worker.pool_protocol import read_token, token_places

# Requests that may wait for a language that has no replica running, or none with room.
MAX_QUEUED = 256
# Requests in the gateway at once. It only waits for them, so this is no limit in practice.
MAX_OPEN = 10_000
# By default the cluster's own size is the limit, which may grow after the pool has started.
MAX_REPLICAS = 100
WAIT_FOR_WORKERS = 300  # seconds
# A line for each request would cost more than it tells: the metrics count them.
LOGGING = {"enable_access_log": False, "log_level": "WARNING"}


def build(args: Mapping[str, object]) -> serve.Application:
    """It returns the application. It is the `import_path` of a Serve config file."""
    if not (token := read_token()):  # It cannot tell from here whom Serve listens to.
        raise CheckError(f"a pool from a config file needs a token in {token_places()}")
    try:
        options = cattrs.Converter(forbid_extra_keys=True).structure(args, Options)
    except cattrs.BaseValidationError as error:
        problems = cattrs.transform_error(error, "args", lambda fault, _: str(fault))
        raise CheckError("; ".join(problems)) from None
    return application(options, token)


def application(options: Options, token: str | None) -> serve.Application:
    has_gpu = options.device == "cuda" or (options.device == "auto" and _has_gpu())
    models = {language: _model(language, options, has_gpu) for language in options.packs}
    gateway = serve.deployment(
        Gateway,
        name="gateway",
        max_ongoing_requests=MAX_OPEN,
        ray_actor_options={"num_cpus": 0},
        logging_config=LOGGING,
    )
    return gateway.bind(models, digest(token) if token else None)


def _has_gpu() -> bool:
    """It returns whether the cluster has a GPU, once it has a worker. The head may be up first."""
    deadline = time.monotonic() + WAIT_FOR_WORKERS
    while not (resources := ray.cluster_resources()).get("CPU"):
        if time.monotonic() > deadline:
            raise CheckError(
                "the cluster has no worker to choose a device by: set it to cpu or cuda"
            )
        time.sleep(1)
    return bool(resources.get("GPU"))


def _model(language: Language, options: Options, has_gpu: bool) -> serve.Application:
    # English replicas may take every GPU, and one that then asked for a share would never start.
    share = options.gpu_share if has_gpu and language == "en" else 0
    return serve.deployment(
        Replica,
        name=LANGUAGES[language].folder,
        # The replica refuses what it has no room for by kind, so bulk requests never fill this.
        # If they did, an edit would wait behind them in Serve's queue, which knows no order.
        max_ongoing_requests=sum(MAX_REQUESTS.values()),
        max_queued_requests=MAX_QUEUED,
        autoscaling_config={
            "min_replicas": options.replicas,
            "max_replicas": options.max_replicas or max(options.replicas, MAX_REPLICAS),
            "target_ongoing_requests": 1,
            "upscale_delay_s": 10,
        },
        ray_actor_options={"num_cpus": options.threads, "num_gpus": share},
        logging_config=LOGGING,
    ).bind(language, options)
