// Builds this repository's wheel into wheel/, from where the extension installs the server.
import { execFileSync } from "node:child_process";
import { rmSync } from "node:fs";

rmSync("wheel", { recursive: true, force: true });
const python = process.platform === "win32" ? "py" : "python3";
execFileSync(python, ["-m", "pip", "wheel", "--no-deps", "--wheel-dir", "wheel", "../.."], {
  stdio: "inherit",
});
