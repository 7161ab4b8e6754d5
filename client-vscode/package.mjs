// Builds spring-autotest.vsix: the bundled client, and the server's wheel from which it can set itself up.
import { execFileSync } from "node:child_process";
import { copyFileSync, rmSync } from "node:fs";
import { createVSIX } from "@vscode/vsce";
import { build } from "esbuild";

const python = process.env.PYTHON ?? (process.platform === "win32" ? "py" : "python3");

rmSync("dist", { recursive: true, force: true });
await build({
  entryPoints: ["src/extension.ts"],
  outfile: "dist/extension.js",
  bundle: true,
  platform: "node",
  format: "cjs",
  external: ["vscode"],
  legalComments: "linked",
});
execFileSync(python, ["-m", "pip", "wheel", "--quiet", "--no-deps", "--wheel-dir", "dist", ".."], { stdio: "inherit" });
copyFileSync("../LICENSE", "dist/LICENSE");
await createVSIX({
  packagePath: "spring-autotest.vsix",
  dependencies: false,
  allowMissingRepository: true,
  skipLicense: true,
});
