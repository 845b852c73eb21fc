// Which documents go to the server, and as what.

import type { DidOpenTextDocumentParams, DocumentSelector, Middleware } from "vscode-languageclient";

// `vscode-scm` is the commit message box. The server skips the formats that it does not know, so no
// language is named here. Cells reach it through notebook sync, and are listed for their actions.
export const SCHEMES = ["file", "untitled", "vscode-scm", "vscode-notebook-cell"];
export const DOCUMENTS: DocumentSelector = SCHEMES.map((scheme) => ({ scheme }));

const FILE_WITH_SUFFIX = /^file:.*\.[^/]+$/;

/** VS Code calls every file that it does not know plain text, even TOML or CSV. So go by name. */
export const distrustPlainText: Middleware["sendNotification"] = (type, next, params) => {
  if (typeof type !== "string" && type.method === "textDocument/didOpen") {
    const { textDocument } = params as DidOpenTextDocumentParams;
    if (textDocument.languageId === "plaintext" && FILE_WITH_SUFFIX.test(textDocument.uri)) {
      textDocument.languageId = "";
    }
  }
  return next(type, params);
};
