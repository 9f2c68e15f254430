// Follows the active file, and asks for its context again whenever that may have changed.
import * as vscode from "vscode";
import { type Answer, type Servers, WAITING } from "./servers";

const SETTLE_MS = 30; // to let a burst of events pass
const PATIENCE_MS = 500; // for which the previous file's answer may stay on the screen
const MOUNTED_CONTEXT = /\.context(\.json|\.tokens)?$|\/\.ctxfs\//; // which has no context of its own

/** The file on disk that a tab shows: as text, in a diff, as a picture or as a notebook. */
function fileOf(tab: vscode.Tab | undefined): vscode.Uri | undefined {
  const input = tab?.input as { uri?: vscode.Uri; modified?: vscode.Uri } | undefined;
  const uri = input?.uri ?? input?.modified;
  return uri?.scheme === "file" && !MOUNTED_CONTEXT.test(uri.path) ? uri : undefined;
}

export class Follower implements vscode.Disposable {
  private readonly changed = new vscode.EventEmitter<Answer>();
  readonly onDidChange = this.changed.event;

  private readonly subscriptions: vscode.Disposable;
  private file: vscode.Uri | undefined;
  private timer: NodeJS.Timeout | undefined;
  private questions = 0;
  private shown: { question: number; file?: vscode.Uri } = { question: 0 };

  constructor(private readonly servers: Servers) {
    this.subscriptions = vscode.Disposable.from(
      this.changed,
      servers.onDidChange(this.askSoon),
      vscode.window.tabGroups.onDidChangeTabs(this.follow),
      vscode.window.tabGroups.onDidChangeTabGroups(this.follow),
    );
    this.follow();
  }

  dispose(): void {
    clearTimeout(this.timer);
    this.subscriptions.dispose();
  }

  /** While the active tab is no file, as when it is the pane, stays with a file that is on the screen. */
  private readonly follow = (): void => {
    const { activeTabGroup, all } = vscode.window.tabGroups;
    const visible = all.flatMap((group) => fileOf(group.activeTab) ?? []);
    const isFollowed = (file: vscode.Uri | undefined) => file?.toString() === this.file?.toString();
    const file = fileOf(activeTabGroup.activeTab) ?? visible.find(isFollowed) ?? visible[0];
    if (!isFollowed(file)) {
      this.file = file;
      this.askSoon();
    }
  };

  private readonly askSoon = (): void => {
    this.timer ??= setTimeout(() => {
      this.timer = undefined;
      void this.ask(this.file);
    }, SETTLE_MS);
  };

  /** An answer counts unless a later one has come, or the user has gone to another file. */
  private async ask(file: vscode.Uri | undefined): Promise<void> {
    const question = ++this.questions;
    const patience = setTimeout(() => {
      if (this.shown.file !== this.file) {
        this.changed.fire(WAITING);
      }
    }, PATIENCE_MS);
    const answer = await this.servers.ask(file);
    clearTimeout(patience);
    if (question > this.shown.question && file === this.file) {
      this.shown = { question, file };
      this.changed.fire(answer);
    }
  }
}
