"""Loading the packs of one search on a runtime, if they fit together."""

from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from gec_lsp.core.progress import Report
from gec_lsp.core.search import SearchError
from gec_lsp.engines.english.sggec.interface import Model
from gec_lsp.engines.english.sggec.runtime import Runtime
from gec_lsp.packs.base import BASE_WEIGHTS, TOKENIZER, fetch_base
from gec_lsp.packs.build import built_pack
from gec_lsp.packs.manifest import WEIGHTS, checksum, read_manifest, verify


class Loaded(NamedTuple):
    left_to_right: list[Model]
    right_to_left: list[Model]
    tokenizer: Path


def check_directions(writers: Sequence[Path], rerankers: Sequence[Path]) -> None:
    for pack in writers:
        if read_manifest(pack).architecture.right_to_left:
            raise SearchError(f"{pack} is a right-to-left pack, so it can only re-rank")
    for pack in rerankers:
        if not read_manifest(pack).architecture.right_to_left:
            raise SearchError(f"{pack} is a left-to-right pack, so it cannot re-rank")


def load_packs(
    writers: Sequence[Path], rerankers: Sequence[Path], report: Report, torch_device: str | None
) -> Loaded:
    packs = [*writers, *rerankers]
    sizes = {pack: read_manifest(pack).architecture for pack in packs}
    check_directions(writers, rerankers)
    models, tokenizers = {}, {}
    for pack in sizes:
        if sizes[pack].tagger:
            raise SearchError(
                f"{pack} is a tagger: make it the main pack, with {packs[0]} beside it"
            )
        models[pack], tokenizers[pack] = load_model(pack, report, torch_device)
        if pack != packs[0] and (
            sizes[pack].vocabulary != sizes[packs[0]].vocabulary
            or checksum(tokenizers[pack]) != checksum(tokenizers[packs[0]])
        ):
            raise SearchError(f"{pack} cannot work with {packs[0]}: their vocabularies differ")
    return Loaded(
        [models[x] for x in writers], [models[x] for x in rerankers], tokenizers[packs[0]]
    )


def load_model(pack: Path, report: Report, torch_device: str | None) -> tuple[Model, Path]:
    manifest = read_manifest(pack)
    if not torch_device:
        folder = built_pack(pack, manifest, report)
        return Runtime(folder, manifest.architecture), folder / TOKENIZER
    from gec_lsp.engines.english.sggec.torch_runtime import TorchRuntime

    verify(pack, manifest.checksums, "install the pack again")
    folder = fetch_base(manifest.base, report)
    model = TorchRuntime(manifest.architecture, folder / BASE_WEIGHTS, pack / WEIGHTS, torch_device)
    return model, folder / TOKENIZER
