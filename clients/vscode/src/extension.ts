// Starts the server and connects it to VS Code. All checking and fixing happens in the server.

import * as vscode from "vscode";
import { LanguageClient, State } from "vscode-languageclient/node";

import { registerCommands } from "./commands";
import { distrustPlainText, DOCUMENTS } from "./documents";
import { VERSIONS } from "./python";
import { findServer, installServer } from "./server";
import { chosenSettings, SECTION } from "./settings";
import { type DocumentStatus, type Status, StatusBar } from "./status";
import { followView, tellView } from "./view";

let client: LanguageClient | undefined;

export function activate(context: vscode.ExtensionContext): void {
  const log = vscode.window.createOutputChannel(SECTION, { log: true });
  const bar = new StatusBar();

  // Starts and installs are queued, so that there is never more than one server.
  let queue = Promise.resolve();
  const enqueue = (failure: string, step: () => Promise<void>) =>
    (queue = queue.then(step).catch((error: Error) => fail(`${failure}: ${error.message}`)));
  const restart = () => enqueue("The server could not start", start);

  function fail(message: string): void {
    log.error(message);
    bar.override({ state: "error", message });
    // Text in a notification becomes a link, even to a command, if it has the shape [a](b).
    const text = `${SECTION}: ${message}`.replaceAll("](", "] (");
    void vscode.window.showErrorMessage(text, "Show Log").then((shown) => shown && log.show());
  }

  async function start(): Promise<void> {
    await deactivate();
    bar.override({ state: "loading", message: "Starting the server" });
    const server = await findServer(context, log);
    if (!server) {
      bar.override({ state: "missing", message: "Click to install the server" });
      return void offerInstall();
    }
    const started = new LanguageClient(SECTION, SECTION, server, {
      documentSelector: DOCUMENTS,
      outputChannel: log,
      initializationOptions: {
        status_notifications: true,
        untrusted_workspace: !vscode.workspace.isTrusted,
      },
      middleware: {
        sendNotification: distrustPlainText,
        didOpen: async (document, next) => {
          await next(document);
          const editor = vscode.window.activeTextEditor;
          if (editor?.document === document) tellView(started, editor);
        },
        workspace: {
          configuration: ({ items }) =>
            items.map(({ scopeUri }) =>
              chosenSettings(context, scopeUri ? vscode.Uri.parse(scopeUri) : undefined),
            ),
        },
      },
    });
    started.onNotification("gec-lsp/status", (status: Status) => bar.serverIs(status));
    started.onNotification("gec-lsp/documentStatus", (file: DocumentStatus) => bar.fileIs(file));
    started.onDidChangeState(({ newState }) => {
      if (started !== client || newState === State.Starting) return;
      const running = newState === State.Running;
      bar.override(running ? undefined : { state: "error", message: "The server stopped" });
    });
    client = started;
    await started.start();
  }

  async function offerInstall(): Promise<void> {
    const accepted = await vscode.window.showInformationMessage(
      "gec-lsp needs its server. Install the copy that came with this extension? " +
        `That takes ${VERSIONS}, and downloads libraries from PyPI.`,
      "Install",
    );
    if (!accepted) return;
    await enqueue("The server could not be installed", async () => {
      const title = "Installing the gec-lsp server";
      bar.override({ state: "loading", message: title });
      const location = vscode.ProgressLocation.Notification;
      await vscode.window.withProgress({ location, title }, () => installServer(context, log));
      void restart();
    });
  }

  function configure(change: vscode.ConfigurationChangeEvent): void {
    if (change.affectsConfiguration(`${SECTION}.server`)) {
      void restart();
    } else if (change.affectsConfiguration(SECTION) && client?.isRunning()) {
      // With no settings in it, the server asks for those of each folder.
      void client.sendNotification("workspace/didChangeConfiguration", { settings: null });
    }
  }

  context.subscriptions.push(
    log,
    bar,
    ...registerCommands(context, () => client, bar, { restart, showLog: () => log.show() }),
    ...followView(() => client),
    vscode.workspace.onDidChangeConfiguration(configure),
    vscode.workspace.onDidGrantWorkspaceTrust(restart),
  );
  void restart();
}

export async function deactivate(): Promise<void> {
  const stopping = client;
  client = undefined;
  // If the server does not stop when asked, the client logs that and kills it.
  await stopping?.dispose().catch(() => {});
}
