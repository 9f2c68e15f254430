// The language server of one workspace folder.
import * as vscode from "vscode";
import {
  type Executable,
  LanguageClient,
  type Middleware,
  RevealOutputChannelOn,
  ShowMessageNotification,
} from "vscode-languageclient/node";

// By name, since VS Code gives rules, skills and agents languages of their own.
const DOCUMENTS = [
  { scheme: "file", language: "markdown" },
  { scheme: "file", pattern: "**/*.{md,json}" },
  { scheme: "file", pattern: "**/.ctxfs.yaml" },
];

/** The folder whose server answers for a file: the innermost one that holds it, or else the first. */
export function ownerOf(file: vscode.Uri): vscode.WorkspaceFolder | undefined {
  return vscode.workspace.getWorkspaceFolder(file) ?? vscode.workspace.workspaceFolders?.[0];
}

/** Keeps a server to the files of `folder`, so that nothing is shown twice. A selector cannot leave a folder out. */
function confineTo(folder: vscode.WorkspaceFolder): Middleware {
  const owns = (file: vscode.Uri) => ownerOf(file)?.uri.toString() === folder.uri.toString();
  const mayHear = (parameters: unknown) => {
    const uri = (parameters as { textDocument?: { uri: string } } | undefined)?.textDocument?.uri;
    return uri === undefined || owns(vscode.Uri.parse(uri));
  };
  return {
    sendRequest: (type, parameters, token, next) =>
      mayHear(parameters) ? next(type, parameters, token) : Promise.resolve(null as never),
    sendNotification: (type, next, parameters) => (mayHear(parameters) ? next(type, parameters) : Promise.resolve()),
    handleDiagnostics: (file, findings, next) => {
      next(file, owns(file) ? findings : []);
    },
  };
}

/** A notification makes a link, even to a command, of `[text](target)`. A message may quote the repository. */
function withoutLinks(message: string): string {
  return message.replaceAll("](", "] (");
}

/** The base class restarts a server that dies, unless that happens five times in three minutes. */
export class Server extends LanguageClient {
  constructor(folder: vscode.WorkspaceFolder, executable: Executable, log: vscode.LogOutputChannel) {
    super("ctxfs", "ctxfs", executable, {
      workspaceFolder: folder,
      documentSelector: DOCUMENTS,
      middleware: confineTo(folder),
      outputChannel: log,
      revealOutputChannelOn: RevealOutputChannelOn.Never,
      initializationFailedHandler: () => false,
    });
    this.onNotification(ShowMessageNotification.type, ({ message }) => {
      void vscode.window.showWarningMessage(withoutLinks(message));
    });
  }

  /** Only logs. The base class would put the server's words in a notification, once for each try. */
  override error(message: string, data?: unknown): void {
    super.error(message, data, false);
  }
}
