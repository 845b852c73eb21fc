// The settings that go to the server.

import * as vscode from "vscode";

export const SECTION = "gec-lsp";

/** Only what the user has set: a default sent from here would override the project's own file. */
export function chosenSettings(context: vscode.ExtensionContext, scope?: vscode.Uri): object {
  const [checking] = context.extension.packageJSON.contributes.configuration;
  const settings = vscode.workspace.getConfiguration(SECTION, scope);
  const keys = Object.keys(checking.properties).map((key) => key.slice(SECTION.length + 1));
  const chosen = keys.filter((key) => {
    const levels = settings.inspect(key);
    const value = levels?.workspaceFolderValue ?? levels?.workspaceValue ?? levels?.globalValue;
    return value !== undefined;
  });
  // The values come from `get`, which leaves out what a workspace is not allowed to set.
  return Object.fromEntries(chosen.map((key) => [key, settings.get(key)]));
}
