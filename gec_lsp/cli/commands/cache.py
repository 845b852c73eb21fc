"""`gec-lsp cache`: what is kept on disk, and removing what is of no more use."""

from collections.abc import Iterator, Sequence
from pathlib import Path

import click

from gec_lsp.checking.cache import cache_file
from gec_lsp.cli.reports.formats import printable
from gec_lsp.config.configuration import configure
from gec_lsp.core.folders import cache_folder
from gec_lsp.core.languages import LANGUAGES
from gec_lsp.packs.builds import Build, builds, remove
from gec_lsp.packs.downloads import Download, own_downloads, remove_downloads
from gec_lsp.packs.manifest import Contents, find_pack, read_as, shipped_packs

_NEEDED = (
    "A built model works without its download. A rebuild while offline needs the download, and so"
    " does a GPU."
)


@click.group(invoke_without_command=True)
@click.pass_context
def cache(context: click.Context) -> None:
    """List or prune the built models, the downloads and the results on disk."""
    if not context.invoked_subcommand:
        context.invoke(show)


@cache.command("list")
def show() -> None:
    """Show what is kept, and its size. This is the default."""
    click.echo(printable(f"In {cache_folder()}"))
    found, downloads = list(builds(_packs())), list(own_downloads())
    for build in found:
        _row(build.size, _named(build))
    _row(_size(cache_file()), f"{cache_file().name}: the results of earlier checks")
    click.echo("\nIn the Hugging Face cache")
    for model, size in _by_model(downloads).items():
        _row(size, f"{model}: downloaded by gec-lsp")
    for model, size in dict(_others(downloads)).items():
        _row(size, f"{model}: not known to be gec-lsp's, so never pruned")
    if not all(build.pack for build in found):
        click.echo("\n`gec-lsp cache prune` removes the old builds.")
    if downloads:
        click.echo(f"\n`gec-lsp cache prune --downloads` removes gec-lsp's downloads.\n{_NEEDED}")


@cache.command()
@click.option("--downloads", is_flag=True, help=f"Also remove gec-lsp's downloads. {_NEEDED}")
@click.option("--sentences", is_flag=True, help="Also remove the results of earlier checks.")
@click.option("--dry-run", is_flag=True, help="Show what would go, and remove nothing.")
def prune(downloads: bool, sentences: bool, dry_run: bool) -> None:
    """Remove the built models that no pack uses any more."""
    gone = {
        _named(build): build.size
        for build in builds(_packs())
        if not build.pack and (dry_run or remove(build))
    }
    fetched = list(own_downloads()) if downloads else []
    if fetched and not dry_run:
        remove_downloads(fetched)
        fetched = [x for x in fetched if not Path(x.file).exists()]
    gone |= _by_model(fetched)
    if sentences and cache_file().exists():
        gone[cache_file().name] = _size(cache_file())
        if not dry_run:
            cache_file().unlink()
    click.echo(
        ("Would remove" if dry_run else "Removed") if gone else "There is nothing to remove."
    )
    for name, size in gone.items():
        _row(size, name)
    if fetched:
        click.echo(f"\n{_NEEDED}")


def _packs() -> set[Path]:
    """It returns the shipped packs, and those of the working folder's settings."""
    settings = configure(Path.cwd()).validated().settings
    shipped = {pack for language in LANGUAGES for pack in shipped_packs(language)}
    return shipped | {find_pack(settings.pack(language), language) for language in LANGUAGES}


def _others(own: Sequence[Download]) -> Iterator[tuple[str, int]]:
    """It yields the name and size of each base model that gec-lsp is not known to have fetched."""
    from huggingface_hub import try_to_load_from_cache  # A built pack never needs the hub.

    ours = {Path(x.file).resolve() for x in own}
    for base in filter(None, (read_as(pack, Contents).base for pack in sorted(_packs()))):
        held = (try_to_load_from_cache(base.model, x, None, base.revision) for x in base.checksums)
        if files := {Path(x).resolve() for x in held if isinstance(x, str)} - ours:
            yield base.model, sum(map(_size, files))


def _by_model(downloads: Sequence[Download]) -> dict[str, int]:
    models = sorted({x.model for x in downloads})
    return {model: sum(x.size for x in downloads if x.model == model) for model in models}


def _named(build: Build) -> str:
    return f"{build.folder.name}: {f'built from {build.pack}' if build.pack else 'an old build'}"


def _size(file: Path) -> int:
    return file.stat().st_size if file.exists() else 0


def _row(size: int, text: str) -> None:
    click.echo(printable(f"{size / 1e6:>7,.0f} MB  {text}"))
