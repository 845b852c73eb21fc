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

let last: vscode.TextEditor | undefined;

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

/** The file in front, which for a cell is its notebook. */
export function currentFile(): vscode.Uri | undefined {
  const uri = currentEditor()?.document.uri;
  const inFile = uri && uri.scheme !== "vscode-notebook-cell";
  return inFile ? uri : vscode.window.activeNotebookEditor?.notebook.uri;
}

/**
 * No API tells when the caret is in the commit box: the open file stays the active editor. But a
 * request for code actions goes to whatever has the focus, so ask for a kind that only we provide.
 */
export async function caretPlace(): Promise<Place | undefined> {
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

/** The server checks from there on first. */
export function tellView(client: LanguageClient | undefined, editor?: vscode.TextEditor): void {
  const top = editor?.visibleRanges[0]?.start;
  if (!top || !client?.isRunning() || !SCHEMES.includes(editor.document.uri.scheme)) return;
  const params = client.code2ProtocolConverter.asTextDocumentPositionParams(editor.document, top);
  void client.sendNotification("gec-lsp/focus", params);
}

export function followView(client: () => LanguageClient | undefined): vscode.Disposable[] {
  return [
    vscode.window.onDidChangeActiveTextEditor((editor) => tellView(client(), editor)),
    vscode.window.onDidChangeTextEditorVisibleRanges((x) => tellView(client(), x.textEditor)),
  ];
}
