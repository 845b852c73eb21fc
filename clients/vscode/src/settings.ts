// The settings that go to the server.

import * as vscode from "vscode";

export const SECTION = "gec-lsp";

/** Only what the user has chosen: anything else sent from here would override the project's file. */
export function chosenSettings(context: vscode.ExtensionContext, scope?: vscode.Uri): object {
  const [{ properties }] = context.extension.packageJSON.contributes.configuration;
  const settings = vscode.workspace.getConfiguration(undefined, scope);
  const chosen: Record<string, unknown> = {};
  // A key such as checkOn comes after its other spelling, check_on, and so wins.
  for (const key of Object.keys(properties)) {
    const levels = settings.inspect(key);
    const set = levels?.workspaceFolderValue ?? levels?.workspaceValue ?? levels?.globalValue;
    // This leaves out what a workspace is not allowed to set.
    const value = settings.get(key);
    // Each default means "inherit". A list that was written out as empty is a choice all the same.
    if (set === undefined || value === properties[key].default) continue;
    const name = key.slice(SECTION.length + 1).replace(/[A-Z]/g, (x) => `_${x.toLowerCase()}`);
    chosen[name] = value;
  }
  return chosen;
}
