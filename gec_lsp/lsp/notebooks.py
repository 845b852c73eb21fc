"""Notebook sync. Each cell is a document of its own, under the settings of the notebook's file."""

from lsprotocol import types
from pygls.lsp.server import LanguageServer

from gec_lsp.lsp.session import Session

# Not those of other schemes, such as the old side of a diff.
SYNC = types.NotebookDocumentSyncOptions(
    [
        types.NotebookDocumentFilterWithNotebook(types.NotebookDocumentFilterScheme(scheme))
        for scheme in ("file", "untitled")
    ],
    save=True,
)


def register(server: LanguageServer, session: Session) -> None:
    @server.feature(types.NOTEBOOK_DOCUMENT_DID_OPEN)
    def did_open(params: types.DidOpenNotebookDocumentParams) -> None:
        session.open(params.cell_text_documents, params.notebook_document.uri)

    @server.feature(types.NOTEBOOK_DOCUMENT_DID_CHANGE)
    def did_change(params: types.DidChangeNotebookDocumentParams) -> None:
        cells = params.change.cells or types.NotebookDocumentCellChanges()
        if cells.structure:
            # In this order: a cell whose language changes is closed and opened.
            session.close(cells.structure.did_close or ())
            session.open(cells.structure.did_open or (), params.notebook_document.uri)
        for content in cells.text_content or ():
            session.change(content.document, content.changes)

    @server.feature(types.NOTEBOOK_DOCUMENT_DID_SAVE)
    def did_save(params: types.DidSaveNotebookDocumentParams) -> None:
        for cell in session.parts_of(params.notebook_document.uri):
            session.scheduler.save(cell.document.uri)

    @server.feature(types.NOTEBOOK_DOCUMENT_DID_CLOSE)
    def did_close(params: types.DidCloseNotebookDocumentParams) -> None:
        cells = session.parts_of(params.notebook_document.uri)
        session.close([types.TextDocumentIdentifier(x.document.uri) for x in cells])
