"""Notebook sync, through the server with a fake model."""
# ruff: noqa: F811 (`start` is an imported fixture)

import json

from tests.lsp.test_control import STATUS, document_status
from tests.support.editor import CAPABLE, DIAGNOSTICS, span, start  # noqa: F401

NOTEBOOKS = CAPABLE | {"notebookDocument": {"synchronization": {}}}


def cell(number, language, text):
    return {"uri": f"cell:{number}", "languageId": language, "version": 1, "text": text}


def open_notebook(editor, uri, cells):
    listed = [{"kind": 1 + (x["languageId"] != "markdown"), "document": x["uri"]} for x in cells]
    notebook = {"uri": uri, "notebookType": "jupyter-notebook", "version": 1, "cells": listed}
    params = {"notebookDocument": notebook, "cellTextDocuments": cells}
    editor.tell("notebookDocument/didOpen", params)


def change(editor, uri, **cells):
    params = {"notebookDocument": {"uri": uri, "version": 2}, "change": {"cells": cells}}
    editor.tell("notebookDocument/didChange", params)


def shown(editor):
    last = {x["uri"]: x["diagnostics"] for x in editor.sent(DIAGNOSTICS)}
    return {uri: [x["range"] for x in found] for uri, found in last.items() if found}


def test_cells_are_checked_under_their_notebooks_settings(start, tmp_path):
    (tmp_path / "project").mkdir()
    (tmp_path / "project/gec-lsp.toml").write_text('ignore = ["R:SPELL"]\ncheck_on = "save"\n')
    editor, uri = start(NOTEBOOKS, STATUS), (tmp_path / "project/a.ipynb").as_uri()
    assert editor.capabilities["notebookDocumentSync"]["save"]
    cells = [
        cell(0, "markdown", "The kids is at teh gate."),
        cell(1, "python", "%time x = 'The kids is here.'\n# The kids is there now.\n"),
        cell(2, "raw", "The kids is here."),
        cell(4, "python", "%%writefile names.csv\n# The kids is here.\n"),
    ]
    open_notebook(editor, uri, cells)
    assert document_status(editor, uri)["message"] == "a.ipynb has 2 findings"
    assert shown(editor) == {"cell:0": [span(0, 9, 11)], "cell:1": [span(1, 11, 13)]}
    editor.execute("gec-lsp.fixDocument", "cell:1")
    (edit,) = editor.sent("workspace/applyEdit")
    assert [x["textDocument"]["uri"] for x in edit["edit"]["documentChanges"]] == [
        "cell:0",
        "cell:1",
    ]
    editor.choose("Ignore this finding at ‘is’", span(1, 11), "cell:1")
    assert document_status(editor, uri)["findings"] == 1
    assert (tmp_path / "project/.gec-lsp/ignored.json").exists()

    typed = [{"range": span(0, 0), "text": "The kids is new. "}]
    change(
        editor, uri, textContent=[{"document": {"uri": "cell:0", "version": 2}, "changes": typed}]
    )
    assert document_status(editor, uri)["reason"] == "unsaved"
    editor.tell("notebookDocument/didSave", {"notebookDocument": {"uri": uri}})
    while document_status(editor, uri)["findings"] < 2:
        pass
    assert shown(editor) == {"cell:0": [span(0, 9, 11), span(0, 26, 28)]}

    array = {"start": 0, "deleteCount": 1, "cells": [{"kind": 1, "document": "cell:3"}]}
    new = [cell(3, "markdown", "\nThe kids is old.")]
    change(editor, uri, structure={"array": array, "didOpen": new, "didClose": [{"uri": "cell:0"}]})
    document_status(editor, uri)
    assert shown(editor) == {"cell:3": [span(1, 9, 11)]}
    params = {"notebookDocument": {"uri": uri}, "cellTextDocuments": [{"uri": "cell:3"}]}
    editor.tell("notebookDocument/didClose", params)
    assert editor.diagnostics(None, "cell:3") == []


def test_an_edit_does_not_queue_behind_every_cell(start):
    editor, uri = start(NOTEBOOKS, BATCH_SECONDS=0.1), "file:///notes/a.ipynb"
    open_notebook(editor, uri, [cell(x, "markdown", f"This is cell {x}.") for x in range(200)])
    editor.next(DIAGNOSTICS)
    typed = [{"range": span(0, 0), "text": "The kids is here. "}]
    document = {"uri": "cell:150", "version": 2}
    change(editor, uri, textContent=[{"document": document, "changes": typed}])
    assert editor.codes(2, "cell:150") == ["R:VERB:SVA"]
    assert len(editor.sent(DIAGNOSTICS)) < 50


def test_an_entry_of_the_baseline_stands_for_one_cells_finding(start, tmp_path):
    def until_it_says(message):
        while document_status(editor, uri)["message"] != f"a.ipynb has {message} in the baseline":
            pass

    def edit(name, version, text):
        document = {"uri": name, "version": version}
        change(editor, uri, textContent=[{"document": document, "changes": [{"text": text}]}])

    entry = {"words": "The kids [is] here", "code": "R:VERB:SVA", "fingerprint": ""}
    (tmp_path / "old.json").write_text(json.dumps({"format": 1, "files": {"a.ipynb": [entry]}}))
    (tmp_path / "gec-lsp.toml").write_text('baseline = "old.json"')
    editor, uri = start(NOTEBOOKS, STATUS), (tmp_path / "a.ipynb").as_uri()
    open_notebook(editor, uri, [cell(0, "markdown", "The kids is here."), cell(1, "markdown", "")])
    until_it_says("no findings, besides 1")
    edit("cell:1", 2, "The kids is here.")
    until_it_says("1 finding, besides 1")
    edit("cell:0", 2, "The kids are here.")
    until_it_says("no findings, besides 1")
