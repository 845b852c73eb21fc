"""Making the fixes in a file's bytes, and saving those."""

import os
import shutil
import tempfile
from collections.abc import Sequence
from pathlib import Path

from gec_lsp.cli.inputs import Source
from gec_lsp.errors import CheckError
from gec_lsp.findings import Finding
from gec_lsp.text import Span, replace


def fits(source: Source, finding: Finding) -> bool:
    """Whether the file's encoding can hold the best fix."""
    try:
        # Some encodings take a character, then give back a similar one.
        best = finding.replacements[0]
        return best.encode(source.codec).decode(source.codec) == best
    except UnicodeError:
        return False


def fixed(source: Source, findings: Sequence[Finding]) -> Source:
    """With the best fix of each finding, all of which must fit."""
    # Big5 and others have two codes for some characters, and Python writes only one of them.
    if findings and source.encode(source.text) != source.data:
        raise CheckError(f"writing it in {source.codec} would change other text: save it as UTF-8")
    if not findings:
        return source
    text = replace(source.text, [(Span(x.start, x.end), x.replacements[0]) for x in findings])
    return Source(source.path, source.encode(text), text, source.codec, source.bom)


def save(old: Source, new: Source) -> None:
    """The file is at every moment either all old or all new. A symbolic link stays a link."""
    try:
        target = Path(old.path).resolve()
        if not target.is_file():
            raise CheckError("it is not a regular file")
        if not os.access(target, os.W_OK):  # The rename would need only the folder's permission.
            raise CheckError("it is read-only")
        if target.stat().st_nlink > 1:
            raise CheckError("its other hard links would keep the old text")
        _swap(target, old.data, new.data)
    except OSError as error:
        raise CheckError(error.strerror) from error


def _swap(target: Path, old: bytes, new: bytes) -> None:
    handle, name = tempfile.mkstemp(prefix=".gec-lsp-", dir=target.parent)
    draft = Path(name)
    try:
        with os.fdopen(handle, "wb") as file:
            file.write(new)
            file.flush()
            os.fsync(handle)
        theirs, ours = target.stat(), draft.stat()
        if (theirs.st_uid, theirs.st_gid) != (ours.st_uid, ours.st_gid):
            os.chown(draft, theirs.st_uid, theirs.st_gid)
        shutil.copystat(target, draft)  # The mode, and access lists and other attributes.
        os.utime(draft)  # Build tools must see that it changed.
        if target.read_bytes() != old:
            raise CheckError("it changed during the check")
        draft.replace(target)
    finally:
        draft.unlink(missing_ok=True)
