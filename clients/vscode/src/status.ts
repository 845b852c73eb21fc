// The status bar item.

import * as vscode from "vscode";

import { SCHEMES } from "./documents";
import { SECTION } from "./settings";
import { currentFile, onDidMove } from "./view";

/** The `gec-lsp/status` notification. Only the extension itself says "missing". */
export interface Status {
  state: "loading" | "checking" | "idle" | "error" | "missing";
  message?: string | null;
}

/** The `gec-lsp/documentStatus` notification. */
export interface DocumentStatus {
  uri: string;
  state: "pending" | "clean" | "findings" | "unchecked" | "failed";
  reason: string;
  message: string;
  remote: string;
  findings: number;
}

interface Look {
  icon: string;
  words?: string;
  message?: string | null;
}

const LONGEST_WORDS = 60;
const LONGEST_REMOTE = 30;

export class StatusBar {
  private readonly item = vscode.window.createStatusBarItem(SECTION, vscode.StatusBarAlignment.Right);
  private readonly listener = onDidMove(() => this.draw());
  private readonly files = new Map<string, DocumentStatus>();
  private server: Status = { state: "idle" };
  private own: Status | undefined;

  /** While no server runs. What the last one said is forgotten. */
  override(status: Status | undefined): void {
    this.own = status;
    this.server = { state: "idle" };
    this.files.clear();
    this.draw();
  }

  serverIs(status: Status): void {
    this.server = status;
    this.draw();
  }

  fileIs(file: DocumentStatus): void {
    this.files.set(file.uri, file);
    this.draw();
  }

  /** That of the file in front. */
  get file(): DocumentStatus | undefined {
    return this.files.get(String(currentFile()));
  }

  dispose(): void {
    vscode.Disposable.from(this.item, this.listener).dispose();
  }

  private draw(): void {
    const { item, file } = this;
    const { icon, words, message } = this.look();
    const remote = file?.remote.replace(/^https?:\/\//, "");
    item.name = SECTION;
    item.text =
      `$(${icon}) ${SECTION}${words ? `: ${cut(words, LONGEST_WORDS)}` : ""}` +
      (remote ? ` $(cloud-upload) ${cut(remote, LONGEST_REMOTE)}` : "");
    item.tooltip = [message, file && destination(file)].filter(Boolean).join("\n");
    item.backgroundColor =
      icon === "error" ? new vscode.ThemeColor("statusBarItem.errorBackground") : undefined;
    item.command = `gec-lsp.client.${this.own?.state === "missing" ? "restart" : "showCommands"}`;
    item.show();
  }

  private look(): Look {
    if (this.own) return ofServer(this.own);
    const { file, server } = this;
    const scheme = currentFile()?.scheme;
    if (scheme && !SCHEMES.includes(scheme)) {
      const message = "Only files, untitled buffers, notebooks and commit messages are checked";
      return { icon: "circle-slash", words: "not checked (not a file)", message };
    }
    const working = server.state === "loading" || server.state === "checking";
    return !file || (working && !["unchecked", "failed"].includes(file.state))
      ? ofServer(server)
      : ofFile(file);
  }
}

export function destination({ remote }: DocumentStatus): string {
  return remote ? `Sentences go to ${remote}` : "Sentences stay on this machine";
}

function ofServer({ state, message }: Status): Look {
  const look = {
    loading: { icon: "sync~spin", words: "loading" },
    checking: { icon: "sync~spin", words: "checking" },
    idle: { icon: "book" },
    error: { icon: "error", words: message || "error" },
    missing: { icon: "cloud-download", words: "not installed" },
  }[state];
  return { ...look, message };
}

function ofFile({ state, reason, message, findings }: DocumentStatus): Look {
  const look = {
    pending: { icon: "book" },
    clean: { icon: "check", words: "clean" },
    findings: { icon: "info", words: `${findings} finding${findings === 1 ? "" : "s"}` },
    unchecked: {
      icon: reason === "paused" ? "debug-pause" : "circle-slash",
      words: `not checked (${reason})`,
    },
    failed: { icon: "error", words: message },
  }[state];
  return { ...look, message };
}

function cut(text: string, longest: number): string {
  const line = text.split("\n")[0];
  return line.length > longest ? `${line.slice(0, longest)}…` : line;
}
