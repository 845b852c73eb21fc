"""Loading a tagger on a runtime."""

from pathlib import Path

from gec_lsp.core.progress import Report
from gec_lsp.engines.english.tagger.interface import TagModel
from gec_lsp.engines.english.tagger.runtime import TagRuntime
from gec_lsp.engines.english.tagger.subwords import WordSubwords
from gec_lsp.packs.base import BASE_WEIGHTS, TOKENIZER, fetch_base
from gec_lsp.packs.build import built_pack
from gec_lsp.packs.manifest import WEIGHTS, read_manifest, verify


def load_tagger(
    pack: Path, report: Report, torch_device: str | None
) -> tuple[TagModel, WordSubwords]:
    manifest = read_manifest(pack)
    if not torch_device:
        folder = built_pack(pack, manifest, report)
        return TagRuntime(folder, manifest.architecture), WordSubwords(folder / TOKENIZER)
    from gec_lsp.engines.english.tagger.torch_runtime import TorchTagRuntime

    verify(pack, manifest.checksums, "install the pack again")
    folder, sizes = fetch_base(manifest.base, report), manifest.architecture
    model = TorchTagRuntime(sizes, folder / BASE_WEIGHTS, pack / WEIGHTS, torch_device)
    return model, WordSubwords(folder / TOKENIZER)
