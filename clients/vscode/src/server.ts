// Finds the server, or installs the wheel that is packed with the extension.

import { execFile } from "node:child_process";
import { createHash } from "node:crypto";
import * as fs from "node:fs/promises";
import * as path from "node:path";

import type { ExtensionContext, LogOutputChannel } from "vscode";
import { workspace } from "vscode";
import type { Executable } from "vscode-languageclient/node";

import { findPythons, VERSIONS } from "./python";
import { SECTION } from "./settings";

/** The setting, else PATH, else our own copy if it is this extension's version. */
export async function findServer(
  context: ExtensionContext,
  log: LogOutputChannel,
): Promise<Executable | undefined> {
  const { storage, program } = places(context);
  await fs.mkdir(storage, { recursive: true });
  const working = async (command: string) => {
    await run(context, log, command, "--version");
    return { command, args: ["serve"], options: { cwd: storage } };
  };
  const chosen = setting("path");
  if (chosen) return working(chosen);
  try {
    return await working("gec-lsp");
  } catch (error) {
    if (!(error instanceof NotFound)) throw error;
  }
  if (!(await isInstalled(context))) return undefined;
  // Our copy breaks when its Python is removed or upgraded. Installing it again mends that.
  return working(program("gec-lsp")).catch(() =>
    fs.rm(places(context).receipt).then(() => undefined),
  );
}

/** By the wheel's path and never by name: a package called gec-lsp on PyPI would not be ours. */
export async function installServer(
  context: ExtensionContext,
  log: LogOutputChannel,
): Promise<void> {
  if (await isInstalled(context)) return; // Another window has done it since the offer.
  const { environment, receipt, program } = places(context);
  const { file, checksum } = await wheel(context);
  const chosen = setting("python");
  const pythons = await findPythons(chosen, (...command) => run(context, log, ...command));
  if (!pythons.length) {
    const problem = chosen ? `${chosen} is not` : "PATH has no";
    const wanted = `64-bit ${VERSIONS} with its venv module`;
    throw new Error(`${problem} ${wanted}. Set gec-lsp.server.python to one.`);
  }
  // Only pip knows which Python has wheels on this platform. A library's source needs compilers.
  const options = ["--disable-pip-version-check", "--no-input", "--no-compile", "--only-binary=:all:"];
  const failures = [];
  for (const python of pythons) {
    try {
      await run(context, log, ...python, "-m", "venv", "--clear", environment);
      await run(context, log, program("python"), "-m", "pip", "install", ...options, file);
      return await fs.writeFile(receipt, checksum);
    } catch (error) {
      failures.push(error);
    }
  }
  throw failures[0];
}

async function isInstalled(context: ExtensionContext): Promise<boolean> {
  const installed = await fs.readFile(places(context).receipt, "utf8").catch(() => undefined);
  return installed !== undefined && installed === (await wheel(context)).checksum;
}

async function wheel(context: ExtensionContext): Promise<{ file: string; checksum: string }> {
  const folder = context.asAbsolutePath("wheel");
  const file = path.join(folder, (await fs.readdir(folder))[0]);
  const content = await fs.readFile(file);
  return { file, checksum: createHash("sha256").update(content).digest("hex") };
}

function places(context: ExtensionContext) {
  const storage = context.globalStorageUri.fsPath;
  const environment = path.join(storage, "venv");
  const programs = path.join(environment, process.platform === "win32" ? "Scripts" : "bin");
  return {
    storage,
    environment,
    receipt: path.join(environment, "wheel.sha256"), // Written last, so half an install is none.
    program: (name: string) => path.join(programs, name),
  };
}

function setting(name: "path" | "python"): string | undefined {
  return workspace.getConfiguration(`${SECTION}.server`).get<string>(name);
}

class NotFound extends Error {}

/**
 * Logs a program's output, whose last lines explain a failure. No program runs in the workspace,
 * because Windows looks for commands in the current folder, and Python looks for modules there.
 */
function run(
  context: ExtensionContext,
  log: LogOutputChannel,
  command: string,
  ...args: string[]
): Promise<string> {
  log.info(`$ ${command} ${args.join(" ")}`);
  return new Promise((resolve, reject) => {
    const cwd = places(context).storage;
    const child = execFile(command, args, { cwd }, (error, stdout, stderr) => {
      if (!error) return resolve(stdout);
      if (error.code === "ENOENT") return reject(new NotFound(`${command} was not found.`));
      const ending = (stderr || stdout).trim().split("\n").slice(-3).join("\n");
      reject(new Error(ending || error.message));
    });
    for (const stream of [child.stdout, child.stderr]) {
      stream?.on("data", (text: string) => log.info(text.trimEnd()));
    }
  });
}
