// Finds the ctxfs executable. The workspace has no say in that.
import * as fs from "node:fs";
import * as os from "node:os";
import * as path from "node:path";
import * as vscode from "vscode";
import type { Executable } from "vscode-languageclient/node";
import { pathBelow, realPath } from "./paths";

export const HOW_TO_INSTALL = `To install it, run this in a clone of ctxfs:

    uv tool install "$(packaging/build-wheel)"

pipx works in place of uv, and docs/install.md has other ways.

If it is outside PATH, give its place in the user setting ctxfs.path.

Then run the command "ctxfs: Restart".`;

/** A setting's value at the user's level, whatever the workspace has. */
function userSetting(name: string): unknown {
  return vscode.workspace.getConfiguration("ctxfs").inspect(name)?.globalValue;
}

/**
 * The folders of PATH that are safe to search. A relative one would start at the repository when ctxfs runs git.
 * One inside the workspace, such as that of a virtual environment, counts only if the user trusts the workspace.
 */
function searchPath(): string[] {
  const untrusted = vscode.workspace.isTrusted ? [] : (vscode.workspace.workspaceFolders ?? []);
  const isUntrusted = (entry: string) =>
    untrusted.some(({ uri }) => pathBelow(realPath(uri.fsPath), realPath(entry)) !== undefined);
  return (process.env.PATH ?? "").split(path.delimiter).filter((each) => path.isAbsolute(each) && !isUntrusted(each));
}

function isExecutable(file: string): boolean {
  try {
    fs.accessSync(file, fs.constants.X_OK);
    return path.isAbsolute(file) && fs.statSync(file).isFile();
  } catch {
    return false;
  }
}

/** How to start the language server; or a sentence that says why it cannot be started. */
export function findServer(): Executable | string {
  const [chosen, words, folders] = [userSetting("path"), userSetting("arguments"), searchPath()];
  const isChosen = typeof chosen === "string" && chosen !== "";
  const candidates = isChosen
    ? [chosen.replace(/^~(?=\/)/, () => os.homedir())]
    : folders.map((folder) => path.join(folder, "ctxfs"));
  const command = candidates.find(isExecutable);
  if (command === undefined) {
    return isChosen ? "ctxfs.path is not the absolute path of an executable." : "ctxfs was not found in PATH.";
  }
  return {
    command,
    args: ["lsp", ...(Array.isArray(words) ? words.map(String) : [])],
    // An empty PATH would mean the current folder. So would an empty entry in LD_LIBRARY_PATH, hence `cwd`.
    options: { cwd: "/", env: { ...process.env, PATH: folders.join(path.delimiter) || "/usr/bin" } },
  };
}
