"""Where a user's settings and caches are kept."""

import os
from pathlib import Path

from platformdirs import user_cache_path, user_config_path


def user_folder() -> Path:
    return Path(os.environ.get("GEC_LSP_CONFIG") or user_config_path("gec-lsp", appauthor=False))


def cache_folder() -> Path:
    return Path(os.environ.get("GEC_LSP_CACHE") or user_cache_path("gec-lsp"))
