"""Find and fix grammar mistakes, locally. Only the names exported here are public."""

from gec_lsp.checking.checker import Checker
from gec_lsp.checking.findings import Finding
from gec_lsp.core.errors import CheckError

__all__ = ["CheckError", "Checker", "Finding"]
