// Shows the instructions that Claude Code holds for the current file.
//
//   executable.ts  finds ctxfs
//   server.ts      one language server
//   servers.ts     one server for each workspace folder
//   follower.ts    keeps asking them about the active file
//   status.ts      shows the answer in the status bar
//   pane.ts        shows the answer in an editor, with the links that report.ts finds
import * as vscode from "vscode";
import { Follower } from "./follower";
import { Pane } from "./pane";
import { Servers } from "./servers";
import { Status } from "./status";

let servers: Servers | undefined;

export function activate(extension: vscode.ExtensionContext): void {
  const log = vscode.window.createOutputChannel("ctxfs", { log: true });
  servers = new Servers(log);
  const restart = servers.restart.bind(servers);
  const follower = new Follower(servers);
  const [status, pane] = [new Status(), new Pane(extension.workspaceState)];

  extension.subscriptions.push(
    log,
    follower,
    status,
    pane,
    follower.onDidChange((answer) => {
      status.update(answer);
      pane.update(answer);
    }),
    vscode.commands.registerCommand("ctxfs.showContext", () => pane.open()),
    vscode.commands.registerCommand("ctxfs.restart", restart),
    vscode.workspace.onDidChangeWorkspaceFolders(restart),
    vscode.workspace.onDidGrantWorkspaceTrust(restart),
    vscode.workspace.onDidChangeConfiguration((change) => change.affectsConfiguration("ctxfs") && restart()),
  );
  void restart();
}

export async function deactivate(): Promise<void> {
  await servers?.stop();
}
