// Where the writer is: which editor they mean, and which part of it they see.

import { setTimeout as delay } from "node:timers/promises";

import * as vscode from "vscode";
import type { LanguageClient } from "vscode-languageclient/node";

import { SCHEMES } from "./documents";

export interface Place {
  uri: vscode.Uri;
  position?: vscode.Position;
}

const PROBE = vscode.CodeActionKind.Empty.append("gec-lsp.probe");
const PROBE_WAIT = 300; // milliseconds

const COMMIT_BOX = "vscode-scm";
const CELL = "vscode-notebook-cell";

let last: vscode.TextEditor | undefined;
// Set while the commit box is what the writer last used. It is no editor, so no API tells of that.
let inBox: Place | undefined;

const moves = new vscode.EventEmitter<void>();
/** The writer may have gone to another file. */
export const onDidMove = moves.event;

function moveTo(box: Place | undefined): void {
  inBox = box;
  moves.fire();
}

/** The log counts as an editor for VS Code, but the writer means the file above it. */
function currentEditor(): vscode.TextEditor | undefined {
  const { activeTextEditor: active, visibleTextEditors: visible } = vscode.window;
  if (active?.document.uri.scheme !== "output") {
    last = active ?? last;
    return active;
  }
  const files = visible.filter((editor) => editor.document.uri.scheme !== "output");
  return files.find((editor) => editor === last) ?? files[0];
}

/** The commit box or the file in front, which for a cell is its notebook. */
export function currentFile(): vscode.Uri | undefined {
  const uri = inBox?.uri ?? currentEditor()?.document.uri;
  return uri && uri.scheme !== CELL ? uri : vscode.window.activeNotebookEditor?.notebook.uri;
}

/** A click on the status bar takes the focus away, so its menu goes by what was last used. */
export async function caretPlace(fromMenu: boolean): Promise<Place | undefined> {
  const place = fromMenu && inBox ? inBox : await focusedPlace();
  const editor = vscode.window.activeNotebookEditor;
  if (!editor?.notebook.cellCount || (place?.position && place.uri.scheme !== CELL)) return place;
  // A cell that is selected but not being edited has no caret, and the last one edited keeps it.
  const { document } = editor.notebook.cellAt(editor.selection.start);
  const shown = vscode.window.visibleTextEditors.find((x) => x.document === document);
  return { uri: document.uri, position: shown?.selection.active };
}

/**
 * No API tells when the caret is in the commit box: the open file stays the active editor. But a
 * request for code actions goes to whatever has the focus, so ask for a kind that only we provide.
 */
async function focusedPlace(): Promise<Place | undefined> {
  let resolve: (place: Place) => void;
  const asked = new Promise<Place>((given) => (resolve = given));
  const provider = vscode.languages.registerCodeActionsProvider(
    "*",
    {
      provideCodeActions({ uri }, range, { only }) {
        if (only?.value !== PROBE.value) return [];
        resolve({ uri, position: range instanceof vscode.Selection ? range.active : range.start });
        return [new vscode.CodeAction("", PROBE)]; // Or VS Code would say that there is none.
      },
    },
    { providedCodeActionKinds: [PROBE] },
  );
  try {
    const request = { kind: PROBE.value, apply: "first" };
    await vscode.commands.executeCommand("editor.action.codeAction", request);
    // What is read-only, such as the log, is never asked.
    const focused = await Promise.race([asked, delay(PROBE_WAIT, undefined)]);
    if (focused) return focused;
  } finally {
    void delay(PROBE_WAIT).then(() => provider.dispose());
  }
  const editor = currentEditor();
  const uri = editor?.document.uri ?? currentFile();
  return uri && { uri, position: editor?.selection.active };
}

/** The server checks what is in view first, and shows what it held back once the caret has left. */
export function tellView(client: LanguageClient | undefined, editor?: vscode.TextEditor): void {
  const top = editor?.visibleRanges[0]?.start;
  if (!top || !client?.isRunning() || !SCHEMES.includes(editor.document.uri.scheme)) return;
  const params = client.code2ProtocolConverter.asTextDocumentPositionParams(editor.document, top);
  const caret = client.code2ProtocolConverter.asPosition(editor.selection.active);
  void client.sendNotification("gec-lsp/focus", { ...params, caret });
}

export function followView(client: () => LanguageClient | undefined): vscode.Disposable[] {
  const { Keyboard, Mouse } = vscode.TextEditorSelectionChangeKind;
  let boxCaret = new vscode.Position(0, 0);
  return [
    vscode.window.onDidChangeActiveTextEditor((editor) => {
      moveTo(undefined);
      tellView(client(), editor);
    }),
    vscode.window.onDidChangeActiveNotebookEditor(() => moveTo(undefined)),
    vscode.window.onDidChangeNotebookEditorSelection(() => moveTo(undefined)),
    vscode.window.onDidChangeTextEditorSelection(({ textEditor, kind }) => {
      if (kind === Keyboard || kind === Mouse) moveTo(undefined);
      if (textEditor === vscode.window.activeTextEditor) tellView(client(), textEditor);
    }),
    vscode.workspace.onDidChangeTextDocument(({ document, contentChanges: [change] }) => {
      // Git empties the box after a commit, wherever the writer is by then.
      if (document.uri.scheme !== COMMIT_BOX || !change || !document.getText()) return;
      boxCaret = document.positionAt(change.rangeOffset + change.text.length);
      moveTo({ uri: document.uri, position: boxCaret });
    }),
    // VS Code asks for code actions whenever the box's caret moves.
    vscode.languages.registerCodeActionsProvider(
      { scheme: COMMIT_BOX },
      {
        provideCodeActions({ uri }, { end }) {
          if (!end.isEqual(boxCaret) && !end.isEqual(new vscode.Position(0, 0))) {
            moveTo({ uri, position: (boxCaret = end) });
          }
          return [];
        },
      },
    ),
    vscode.window.onDidChangeTextEditorVisibleRanges((x) => tellView(client(), x.textEditor)),
  ];
}
