"""Dismissing findings, and undoing that."""

import asyncio
from collections.abc import Awaitable, Callable, Sequence
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import NamedTuple

from lsprotocol import types
from pygls.lsp.server import LanguageServer

from gec_lsp.config import user_files
from gec_lsp.config.configuration import STORE
from gec_lsp.config.dictionary import add_word, remove_word
from gec_lsp.config.ignored import (
    IGNORED,
    ignore_finding,
    ignored_words,
    prose_around,
    restore_finding,
)
from gec_lsp.config.sources import SETTINGS, read_file, switch_off, switch_on
from gec_lsp.core.errors import CheckError
from gec_lsp.core.folders import user_folder
from gec_lsp.lsp.documents import Document
from gec_lsp.lsp.messages import localised, selector_title
from gec_lsp.lsp.session import Session

Write = Callable[[Path, str], None]


class _Dismissal(NamedTuple):
    title: str
    document: Document | None  # The version in which it was made.
    revert: Callable[[], None]


class Dismissals:
    """Each method may raise `CheckError`. Writes go to a thread, since they may wait for a lock."""

    def __init__(self, server: LanguageServer, session: Session) -> None:
        self._server, self._session = server, session
        self._made: list[_Dismissal] = []
        self._answers: set[asyncio.Task[object]] = set()

    async def add_word(self, uri: str, word: str, scope: str) -> None:
        path = self._session.workspace.dictionary(self._session.file_of(uri), scope)
        await self._dismiss(uri, scope, word, path, word, add_word, remove_word)

    async def ignore_finding(self, uri: str, key: str) -> None:
        opened, subject, words = self._session.scheduler.documents.get(uri), key, ""
        if opened and (mark := next((x for x in opened.marks if x.key == key), None)):
            (format, text), reading = opened.document.prose(), opened.configuration.parse_options
            found = mark.span
            subject = found.of(text)[:40]
            words = await asyncio.to_thread(prose_around, text, format, reading, found)
        path = self._session.workspace.ignored(self._session.file_of(uri))
        add = partial(ignore_finding, words=words)
        await self._dismiss(uri, "ignore", subject, path, key, add, restore_finding)

    async def ignore_code(self, uri: str, code: str) -> None:
        workspace, file = self._session.workspace, self._session.file_of(uri)
        path = workspace.settings_file(file)
        subject = selector_title(code, workspace.configuration(file))
        message_key = "off" if path.parent == user_folder() else "off here"
        await self._dismiss(uri, message_key, subject, path, code, switch_off, switch_on)

    def recent(self, document: Document) -> str | None:
        """It returns the last dismissal's title, until the text in which it was made changes."""
        return self._made[-1].title if self._made and self._made[-1].document is document else None

    async def undo(self, dismissal: _Dismissal | None = None) -> None:
        """It reverts a dismissal, by default the last."""
        if not (wanted := [x for x in self._made if dismissal in (None, x)]):
            self._session.status.note("there is nothing to undo")
            return
        self._made.remove(wanted[-1])
        try:
            await self._write(wanted[-1].revert)
        except CheckError:
            self._made.append(wanted[-1])
            raise

    async def open_dictionary(self, uri: str = "", scope: str = "user") -> None:
        path = self._session.workspace.dictionary(self._session.file_of(uri), scope)
        if not path.exists():
            await self._write(partial(user_files.rewrite, path, lambda text: text))
        if self._session.workspace.client.shows_documents:
            params = types.ShowDocumentParams(path.as_uri(), take_focus=True)
            self._server.window_show_document(params)
        else:
            self._session.status.note(f"the dictionary is {path}")

    async def list_ignored(self, uri: str = "") -> list[dict[str, str]]:
        entries = [
            {"key": key, "words": words, "file": str(path)}
            for path in self._ignored_files(uri)
            for key, words in ignored_words(path).items()
        ]
        entries.sort(key=lambda x: (not x["words"], x["words"].casefold()))
        keys = {f"{x['words'] or 'Words unknown'} ({x['key'][:6]})": x["key"] for x in entries}
        self._offer("finding", "ignored", keys, partial(self.restore, uri))
        return entries

    async def list_switched_off(self, uri: str = "") -> list[dict[str, str]]:
        """It returns the settings files' `ignore` entries, in the form of `list_ignored`."""
        configuration = self._session.workspace.configuration(self._session.file_of(uri))
        entries = [
            {"key": code, "words": selector_title(code, configuration), "file": str(path)}
            for path, codes in self._switched_off(uri).items()
            for code in codes
        ]
        keys = {x["words"]: x["key"] for x in entries}
        self._offer("kind", "switched off", keys, partial(self.restore_code, uri))
        return entries

    async def restore_code(self, uri: str, code: str) -> None:
        for path, codes in self._switched_off(uri).items():
            if code in codes:
                await self._write(partial(switch_on, path, code))

    def _switched_off(self, uri: str) -> dict[Path, Sequence[str]]:
        own = self._session.workspace.configuration(self._session.file_of(uri)).file
        layers = {x: read_file(x, frozenset()) for x in (own, user_folder() / SETTINGS) if x}
        return {path: x.values.get("ignore", ()) for path, x in layers.items() if x}

    def _offer(
        self, noun: str, state: str, keys: dict[str, str], restore: Callable[[str], Awaitable[None]]
    ) -> None:
        """It asks what to restore, or lists it, unless the client has a view of its own."""
        status, client = self._session.status, self._session.workspace.client
        if not keys:
            status.note(f"no {noun} is {state}")
        elif client.can_prompt and not client.status:
            question = f"which {state} {noun} should come back?"
            status.ask(question, list(keys), lambda x: self._answer(restore(keys[x])))
        elif not client.status:
            status.note(f"these {noun}s are {state}:\n" + "\n".join(keys))

    async def restore(self, uri: str, key: str) -> None:
        for path in self._ignored_files(uri):
            if key in ignored_words(path):
                await self._write(partial(restore_finding, path, key))

    def _ignored_files(self, uri: str) -> list[Path]:
        sources = self._session.workspace.configuration(self._session.file_of(uri)).sources
        return [path for path, stamp in sources.items() if stamp and path.name == IGNORED]

    async def _dismiss(
        self,
        uri: str,
        message_key: str,
        subject: str,
        path: Path,
        entry: str,
        add: Write,
        remove: Write,
    ) -> None:
        session = self._session
        opened = session.scheduler.documents.get(uri)
        existed, before = path.exists(), user_files.read(path)
        await self._write(partial(add, path, entry))
        if (after := user_files.read(path)) == before:
            return

        def revert() -> None:
            if not existed and user_files.read(path) == after:
                _delete(path)
            elif path.exists():
                remove(path, entry)

        configuration = session.workspace.configuration(session.file_of(uri))
        title, done = (
            localised(x, configuration, subject) for x in (message_key, f"{message_key} done")
        )
        self._made.append(made := _Dismissal(title, opened.document if opened else None, revert))
        if session.workspace.client.buttons:
            undo = localised("undo", configuration)
            session.status.ask(done, [undo], lambda _: self._answer(self.undo(made)))
        else:
            session.status.note(localised("undo hint", configuration, done))

    async def _write(self, write: Callable[[], None]) -> None:
        await asyncio.to_thread(write)
        self._session.refresh()

    def _answer(self, work: Awaitable[None]) -> None:
        """It runs what a button starts, long after the button's command has returned."""
        task = asyncio.create_task(self._session.status.reporting(work))
        self._answers.add(task)  # The event loop does not keep a task alive.
        task.add_done_callback(self._answers.discard)


def _delete(path: Path) -> None:
    """It deletes a file and an empty store, which would attract later dismissals."""
    try:
        path.unlink()
    except OSError as error:
        raise CheckError(f"cannot delete {path}: {error.strerror}") from error
    if path.parent.name == STORE:
        with suppress(OSError):  # It holds something else.
            path.parent.rmdir()
