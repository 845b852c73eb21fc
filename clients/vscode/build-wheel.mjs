// Builds this repository's wheel into wheel/, from where the extension installs the server.
// It also copies the terms here, since a .vsix takes nothing from outside this folder.
import { execFileSync } from "node:child_process";
import { copyFileSync, rmSync } from "node:fs";

for (const name of ["LICENSE", "NOTICE"]) {
  copyFileSync(`../../${name}`, name);
}
rmSync("wheel", { recursive: true, force: true });
const python = process.platform === "win32" ? "py" : "python3";
execFileSync(python, ["-m", "pip", "wheel", "--no-deps", "--wheel-dir", "wheel", "../.."], {
  stdio: "inherit",
});
