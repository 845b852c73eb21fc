// The Command Palette's commands. Most only tell one of the server's where the writer is.

import * as vscode from "vscode";
import type { LanguageClient } from "vscode-languageclient/node";

import { destination, type StatusBar } from "./status";
import { caretPlace, currentFile, type Place } from "./view";

// The language client registers the server's own commands, so ours need other ids.
const PREFIX = "gec-lsp.client.";
// The argument of a command that was chosen in the status bar's menu.
const MENU = "menu";

interface Dismissed {
  key: string;
  words: string;
  file: string;
}

export function registerCommands(
  context: vscode.ExtensionContext,
  client: () => LanguageClient | undefined,
  bar: StatusBar,
  others: Record<string, () => unknown>,
): vscode.Disposable[] {
  async function ask<T>(name: string, ...args: unknown[]): Promise<T> {
    if (!client()?.isRunning()) throw new Error("The gec-lsp server is not running.");
    return vscode.commands.executeCommand<T>(`gec-lsp.${name}`, ...args);
  }

  const atCaret = (action: (place: Place) => unknown) => async (from?: unknown) => {
    const place = await caretPlace(from === MENU);
    if (place) return action(place);
    void vscode.window.showInformationMessage("gec-lsp: no document is open");
  };
  const file = () => currentFile()?.toString() ?? "";

  async function bringBack(what: string, list: string, restore: string): Promise<void> {
    const uri = file();
    const entries = (await ask<Dismissed[] | null>(list, uri)) ?? [];
    if (!entries.length) return; // The server says so.
    const items = entries.map(({ key, words, file }) => ({
      key,
      label: words || `Words unknown (${key})`,
      description: vscode.workspace.asRelativePath(file),
    }));
    const placeHolder = `Tick the ${what} that should come back`;
    const chosen = await vscode.window.showQuickPick(items, { placeHolder, canPickMany: true });
    for (const { key } of chosen ?? []) await ask(restore, uri, key);
  }

  async function showCommands(): Promise<void> {
    const { file: status } = bar;
    const useless = !status ? /File$|\.fix/ : status.reason === "paused" ? /pause/ : /resume/;
    const declared: vscode.Command[] = context.extension.packageJSON.contributes.commands;
    const items = declared
      .filter(({ command }) => !useless.test(command))
      .map(({ command, title }) => ({ command, label: title }));
    const placeHolder = status && `${status.message}. ${destination(status)}`;
    const chosen = await vscode.window.showQuickPick(items, { placeHolder });
    if (chosen) await vscode.commands.executeCommand(chosen.command, MENU);
  }

  const actions: Record<string, (from?: unknown) => unknown> = {
    fixSentence: atCaret(({ uri, position = new vscode.Position(0, 0) }) =>
      ask("fixSentence", String(uri), { line: position.line, character: position.character }),
    ),
    fixDocument: atCaret(({ uri }) => ask("fixDocument", String(uri))),
    pauseFile: atCaret(({ uri }) => ask("pause", String(uri))),
    resumeFile: atCaret(({ uri }) => ask("resume", String(uri))),
    pauseWorkspace: () => ask("pause"),
    resumeWorkspace: () => ask("resume"),
    undo: () => ask("undo"),
    openUserDictionary: () => ask("openDictionary", file(), "user"),
    openProjectDictionary: () => ask("openDictionary", file(), "project"),
    openSettings: () =>
      vscode.commands.executeCommand("workbench.action.openSettings", `@ext:${context.extension.id}`),
    listIgnored: () => bringBack("ignored findings", "listIgnored", "restoreFinding"),
    listSwitchedOff: () => bringBack("kinds", "listSwitchedOff", "switchOn"),
    showCommands,
    ...others,
  };
  return Object.entries(actions).map(([name, action]) =>
    vscode.commands.registerCommand(PREFIX + name, action),
  );
}
