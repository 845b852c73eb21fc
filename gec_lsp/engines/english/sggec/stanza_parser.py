"""Stanza's Dozat–Manning parser, which is the paper's. It needs the `stanza` extra."""

import re
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from gec_lsp.core.errors import CheckError
from gec_lsp.engines.english.edits.words import Parse, Word

_PROCESSORS = "tokenize,pos,lemma,depparse"


class StanzaParser:
    """A `Parser`. `models` is a folder as `stanza.download` fills it. Nothing is downloaded."""

    def __init__(self, models: Path | str | None = None, device: str = "cpu") -> None:
        try:
            import stanza
        except ImportError as error:
            raise CheckError("parsing with Stanza needs gec-lsp[stanza]: install it") from error
        folder = str(models or stanza.resources.common.DEFAULT_MODEL_DIR)
        try:
            self._pipeline = stanza.Pipeline(
                "en",
                folder,
                processors=_PROCESSORS,
                tokenize_pretokenized=True,
                download_method=None,
                device=device,
                logging_level="ERROR",
            )
        except Exception as error:  # Stanza, torch and pickle share no error type.
            cause = re.split(r"\n|  |\. ", str(error).strip())[0].rstrip(".")  # Not its advice.
            if "CUDA" in cause:
                raise
            raise CheckError(
                f"cannot load Stanza's English models from {folder}: {cause}. Fetch them with"
                f" stanza.download('en', {folder!r}, processors={_PROCESSORS!r})"
            ) from error

    def __call__(self, sentences: Sequence[Sequence[Word]]) -> list[Parse]:
        texts = [[word.text for word in words] for words in sentences if words]
        parsed = iter(self._pipeline(texts).sentences if texts else ())
        return [_parse(next(parsed).words) if words else Parse((), (), ()) for words in sentences]


def _parse(words: Sequence[Any]) -> Parse:
    """It returns Stanza's tree. Stanza counts from 1, and gives None for an empty column."""
    return Parse(
        tuple(f"{word.upos or 'X'} {word.xpos or '_'}" for word in words),
        tuple((word.head or word.id) - 1 for word in words),
        tuple(word.deprel or "dep" for word in words),
    )
