"""The language server. No other part knows the protocol."""
