"""Find and fix grammar mistakes, locally. Only the names exported here are public."""

from gec_lsp.checker import Checker
from gec_lsp.errors import CheckError
from gec_lsp.findings import Finding

__all__ = ["CheckError", "Checker", "Finding"]
