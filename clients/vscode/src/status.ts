// The status bar item.

import * as vscode from "vscode";

/** The `gec-lsp/status` notification. Only the extension itself says "missing". */
export interface Status {
  state: "loading" | "checking" | "idle" | "error" | "missing";
  message?: string | null;
}

const LONGEST_ERROR = 60;

export function showStatus(item: vscode.StatusBarItem, { state, message }: Status): void {
  const line = (message || "error").split("\n")[0];
  const error = line.length > LONGEST_ERROR ? `${line.slice(0, LONGEST_ERROR)}…` : line;
  item.text = {
    loading: "$(sync~spin) gec-lsp: loading",
    checking: "$(sync~spin) gec-lsp: checking",
    idle: "$(check) gec-lsp",
    error: `$(error) gec-lsp: ${error}`,
    missing: "$(cloud-download) gec-lsp: not installed",
  }[state];
  item.tooltip = message || "Show the log";
  item.backgroundColor =
    state === "error" ? new vscode.ThemeColor("statusBarItem.errorBackground") : undefined;
  item.command = state === "missing" ? "gec-lsp.client.restart" : "gec-lsp.client.showLog";
  item.show();
}
