"""`gec-lsp pool`."""

from importlib.util import find_spec

import click

from gec_lsp.cli import options
from gec_lsp.config.configuration import configure
from gec_lsp.core.errors import CheckError
from gec_lsp.pool.options import Options

_PORT, _COUNT = click.IntRange(1, 65535), click.IntRange(min=1)


@click.command(context_settings={"show_default": True})
@click.option("--host", default="127.0.0.1", help="Any but loopback needs a token.")
@click.option("--port", type=_PORT, default=8000)
@click.option("--address", help="Join the Ray cluster there, rather than start one here.")
@click.option("--route-prefix", help="By default /, or /gec-lsp if another application has that.")
@click.option("--metrics-port", type=_PORT, help="Serve Prometheus metrics there, on loopback.")
@click.option(
    "--replicas", type=_COUNT, default=Options.replicas, help="The fewest, for each language."
)
@click.option("--max-replicas", type=_COUNT, help="By default, as many as there is room for.")
@click.option("--threads", type=_COUNT, default=Options.threads, help="For each replica.")
@click.option(
    "--gpu-share",
    type=click.FloatRange(0, 1, min_open=True),
    default=Options.gpu_share,
    help="How much of a GPU a replica takes.",
)
@click.option("--batch", type=_COUNT, help="The most sentences in one pass of the model.")
@options.settings(*options.MODEL_SETTINGS)
def pool(
    host: str,
    port: int,
    address: str | None,
    route_prefix: str | None,
    metrics_port: int | None,
    replicas: int,
    max_replicas: int | None,
    threads: int,
    gpu_share: float,
    batch: int | None,
    **given: object,
) -> None:
    """Run the models for a whole team, over HTTP. Its clients set worker_url."""
    if address and metrics_port:
        raise click.UsageError("A cluster that is running has its metrics port already.")
    if not find_spec("ray"):
        raise CheckError("Ray is missing: install gec-lsp with its [pool] extra")
    from gec_lsp.pool.cluster import Endpoint, run

    configuration = configure(None, options.layer(given))
    if configuration.problems:  # It must not serve a team some other pack than was meant.
        raise CheckError(configuration.problems[0])
    settings = configuration.settings
    packs = {language: settings.pack(language) for language in settings.languages}
    run(
        Options(packs, settings.device, replicas, max_replicas, threads, gpu_share, batch),
        Endpoint(host, port, address, metrics_port, route_prefix and "/" + route_prefix.strip("/")),
        lambda message: click.echo(message, err=True),
    )
