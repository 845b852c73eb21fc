"""What a pool is started with: flags of `gec-lsp pool`, or `args` in a Serve config file."""

from dataclasses import dataclass, field
from typing import Literal

from gec_lsp.core.errors import CheckError
from gec_lsp.core.languages import LANGUAGES, Language

APPLICATION = "gec-lsp"  # Its name in Serve.


@dataclass(frozen=True)
class Options:
    """The numbers hold for each language."""

    # The languages that it serves, each with a shipped pack's name or a pack's folder.
    packs: dict[Language, str] = field(
        default_factory=lambda: {language: x.default_pack for language, x in LANGUAGES.items()}
    )
    device: Literal["auto", "cpu", "cuda"] = "auto"
    replicas: int = 1
    max_replicas: int | None = None  # By default, as many as the cluster has room for.
    threads: int = 1  # Of one replica.
    gpu_share: float = 0.5  # Likewise.
    batch: int | None = None  # The most sentences in one pass. By default the device decides.

    def __post_init__(self) -> None:
        if not self.packs:
            raise CheckError("a pool needs at least one language")
        for name in ("replicas", "max_replicas", "threads", "batch"):
            if (value := getattr(self, name)) is not None and value < 1:
                raise CheckError(f"{name} must be at least 1, not {value}")
        if self.max_replicas and self.max_replicas < self.replicas:
            raise CheckError(f"max_replicas must be at least replicas, which is {self.replicas}")
        if not 0 < self.gpu_share <= 1:
            raise CheckError(f"gpu_share must be over 0 and at most 1, not {self.gpu_share}")
