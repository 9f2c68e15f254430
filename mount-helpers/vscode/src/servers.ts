// Runs a server for each workspace folder, and asks the right one about a file.
import * as vscode from "vscode";
import { State } from "vscode-languageclient/node";
import { findServer, HOW_TO_INSTALL } from "./executable";
import { CONTEXT, DID_CHANGE, type Report } from "./protocol";
import { ownerOf, Server } from "./server";

export type Answer =
  | ({ kind: "report"; folder: string } & Report)
  | { kind: "none"; text: string } // there is nothing to say, and nothing is wrong
  | { kind: "trouble"; text: string };

export const WAITING: Answer = { kind: "none", text: "Waiting for ctxfs." };

const NO_FILE = "Open a file to see its context.";
const NO_FOLDER = "Open a folder to see the contexts of its files.";
const STOPPED = `ctxfs has stopped.

The channel "ctxfs" of the Output panel says why. To try again, run the command "ctxfs: Restart".`;

export class Servers {
  private readonly changed = new vscode.EventEmitter<void>();
  /** Fires when an answer may have changed. */
  readonly onDidChange = this.changed.event;

  private readonly byFolder = new Map<string, Server>();
  private whyMissing: string | undefined;
  private lastRestart = Promise.resolve();

  constructor(private readonly log: vscode.LogOutputChannel) {}

  /** Starts all servers anew, with the folders and settings as they are now. */
  restart(): Promise<void> {
    this.lastRestart = this.lastRestart.then(async () => {
      await this.stop();
      this.start();
      this.changed.fire();
    });
    return this.lastRestart;
  }

  async stop(): Promise<void> {
    const servers = [...this.byFolder.values()];
    this.byFolder.clear();
    await Promise.allSettled(servers.map((server) => server.dispose()));
  }

  /** Never rejects. */
  async ask(file: vscode.Uri | undefined): Promise<Answer> {
    await this.lastRestart;
    if (this.whyMissing !== undefined) {
      return { kind: "trouble", text: `${this.whyMissing}\n\n${HOW_TO_INSTALL}` };
    }
    if (!file) {
      return { kind: "none", text: NO_FILE };
    }
    const folder = ownerOf(file)?.uri;
    const server = folder && this.byFolder.get(folder.toString());
    if (!server) {
      return { kind: "none", text: NO_FOLDER };
    }
    try {
      const report = await server.sendRequest(CONTEXT, { textDocument: { uri: file.toString() } });
      return { kind: "report", folder: folder.fsPath, ...report };
    } catch (error) {
      const isRefusal = server.state === State.Running && error instanceof Error;
      return { kind: "trouble", text: isRefusal ? `ctxfs: ${error.message}` : STOPPED };
    }
  }

  private start(): void {
    const executable = findServer();
    this.whyMissing = typeof executable === "string" ? executable : undefined;
    if (typeof executable === "string") {
      void offerHelp(executable);
      return;
    }
    for (const folder of vscode.workspace.workspaceFolders?.filter(({ uri }) => uri.scheme === "file") ?? []) {
      const server = new Server(folder, executable, this.log);
      this.byFolder.set(folder.uri.toString(), server);
      server.onNotification(DID_CHANGE, () => { this.changed.fire(); });
      server.onDidChangeState(() => { this.changed.fire(); });
      server.start().catch(() => undefined); // It has logged why, and ask() says so.
    }
  }
}

async function offerHelp(whyMissing: string): Promise<void> {
  if (await vscode.window.showWarningMessage(whyMissing, "How to Install")) {
    await vscode.commands.executeCommand("ctxfs.showContext");
  }
}
