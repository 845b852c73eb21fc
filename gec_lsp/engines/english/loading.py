"""Loading a pack on onnxruntime, or on torch if a device is named."""

from pathlib import Path

from gec_lsp.core.progress import Report
from gec_lsp.engines.english.sggec.interface import Model
from gec_lsp.engines.english.sggec.runtime import Runtime
from gec_lsp.engines.english.tagger.interface import TagModel
from gec_lsp.engines.english.tagger.runtime import TagRuntime
from gec_lsp.packs.base import BASE_WEIGHTS, TOKENIZER, fetch_base
from gec_lsp.packs.build import built_pack
from gec_lsp.packs.manifest import WEIGHTS, read_manifest, verify


class Pack:
    """A pack whose files are ready: its build for onnxruntime, or its base for torch."""

    def __init__(self, path: Path, report: Report, torch_device: str | None) -> None:
        manifest = read_manifest(path)
        self.path, self.sizes, self._device = path, manifest.architecture, torch_device
        if torch_device:
            verify(path, manifest.checksums, "install the pack again")
            self._folder = fetch_base(manifest.base, report)
        else:
            self._folder = built_pack(path, manifest, report)
        self.tokenizer = self._folder / TOKENIZER
        self._weights = self._folder / BASE_WEIGHTS, path / WEIGHTS

    def load_t5(self) -> Model:
        if not self._device:
            return Runtime(self._folder, self.sizes)
        from gec_lsp.engines.english.sggec.torch_runtime import TorchRuntime

        return TorchRuntime(self.sizes, *self._weights, self._device)

    def load_tagger(self) -> TagModel:
        if not self._device:
            return TagRuntime(self._folder, self.sizes)
        from gec_lsp.engines.english.tagger.torch_runtime import TorchTagRuntime

        return TorchTagRuntime(self.sizes, *self._weights, self._device)
