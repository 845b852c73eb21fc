"""Where gec-lsp departs from pygls's handling of messages."""

import json
from typing import Any

from lsprotocol import types
from pygls.exceptions import (
    JsonRpcException,
    JsonRpcInvalidParams,
    JsonRpcInvalidRequest,
    JsonRpcParseError,
    JsonRpcServerNotInitialized,
)
from pygls.lsp.server import LanguageServer
from pygls.protocol import LanguageServerProtocol

from gec_lsp.core.errors import log_fault

# pygls keeps a copy of each text, which goes wrong after U+2028 or a form feed. Its handlers also
# leave a future behind for each notification.
_REPLACED_HANDLERS = (
    types.TEXT_DOCUMENT_DID_OPEN,
    types.TEXT_DOCUMENT_DID_CHANGE,
    types.TEXT_DOCUMENT_DID_CLOSE,
    types.NOTEBOOK_DOCUMENT_DID_OPEN,
    types.NOTEBOOK_DOCUMENT_DID_CHANGE,
    types.NOTEBOOK_DOCUMENT_DID_CLOSE,
)


class Protocol(LanguageServerProtocol):
    def _register_builtin_features(self) -> None:
        super()._register_builtin_features()  # type: ignore[no-untyped-call]
        for method in _REPLACED_HANDLERS:
            del self.fm.builtin_features[method]

    def structure_message(self, data: dict[str, Any]) -> Any:
        """It returns the message. An unreadable request gets an error, or its client would hang."""
        try:
            return super().structure_message(data)
        except JsonRpcException:
            if "method" in data and isinstance(data.get("id"), int | str):
                self._send_response(data["id"], error=JsonRpcInvalidParams().to_response_error())
            raise

    @property
    def is_shut_down(self) -> bool:
        return self._shutdown

    def handle_message(self, message: Any) -> None:
        """It refuses requests before `initialize` and after `shutdown`, as pygls does not."""
        method, started = getattr(message, "method", None), self._workspace is not None
        if method in (None, types.EXIT) or (
            not self._shutdown and started != (method == types.INITIALIZE)
        ):
            super().handle_message(message)
        elif hasattr(message, "id"):
            refusal = JsonRpcInvalidRequest() if started else JsonRpcServerNotInitialized()
            self._send_response(message.id, error=refusal.to_response_error())

    def refuse_unparsed(self) -> None:
        error = JsonRpcParseError().to_response_error()
        self._send_data({"jsonrpc": self.VERSION, "id": None, "error": error})


class Server(LanguageServer):
    protocol: Protocol

    def report_server_error(self, error: Exception, source: object) -> None:
        if isinstance(error, json.JSONDecodeError | UnicodeDecodeError):
            self.protocol.refuse_unparsed()
        log_fault(error.__context__ or error)
