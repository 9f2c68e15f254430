// The context pane: one read-only document whose text changes, so it needs one tab and never takes the focus.
// It is plain text, and its only links lead to files. So nothing in a repository can run a command from here.
import * as path from "node:path";
import { isDeepStrictEqual } from "node:util";
import * as vscode from "vscode";
import { pathBelow, realPath } from "./paths";
import { findHeadings, findLinks, type Name } from "./report";
import { type Answer, WAITING } from "./servers";

const URI = vscode.Uri.parse("ctxfs:Context");
const SELECTOR = { scheme: URI.scheme };
const LANGUAGE = "ctxfs-context";
const COLUMN_KEY = "paneColumn";

/** The column of the editor group that holds the pane. */
function findColumn(): vscode.ViewColumn | undefined {
  const isPane = ({ input }: vscode.Tab) => input instanceof vscode.TabInputText && input.uri.scheme === URI.scheme;
  return vscode.window.tabGroups.all.find((group) => group.tabs.some(isPane))?.viewColumn;
}

function rangeOf(document: vscode.TextDocument, name: Name): vscode.Range {
  return new vscode.Range(document.positionAt(name.start), document.positionAt(name.end));
}

/** ctxfs gives real paths. If the folder was opened through a link, VS Code knows its files by that name. */
function uriOf(file: string, folder: string): vscode.Uri {
  const below = pathBelow(realPath(folder), file);
  return vscode.Uri.file(below === undefined ? file : path.join(folder, below));
}

export class Pane implements vscode.Disposable {
  private readonly changed = new vscode.EventEmitter<vscode.Uri>();
  private answer = WAITING;
  private title = "";
  private opening: Promise<void> | undefined; // so that a double click makes one pane
  private links: vscode.Disposable | undefined;

  private readonly subscriptions = vscode.Disposable.from(
    this.changed,
    vscode.workspace.registerTextDocumentContentProvider(URI.scheme, {
      onDidChange: this.changed.event,
      provideTextDocumentContent: () => this.answer.text,
    }),
    vscode.workspace.onDidChangeTextDocument(({ document }) => {
      if (document.uri.scheme === URI.scheme) {
        this.renewLinks();
        this.rewindForNewFile(document);
      }
    }),
    vscode.window.tabGroups.onDidChangeTabGroups(() => this.memory.update(COLUMN_KEY, findColumn())),
    vscode.window.tabGroups.onDidChangeTabs(() => this.memory.update(COLUMN_KEY, findColumn())),
    vscode.languages.registerDocumentSymbolProvider(SELECTOR, {
      provideDocumentSymbols: (document) =>
        findHeadings(document.getText()).map((name) => {
          const range = rangeOf(document, name);
          return new vscode.DocumentSymbol(name.text, "", vscode.SymbolKind.File, range, range);
        }),
    }),
  );

  /** After a restart VS Code brings back the pane's group, but leaves it empty. `memory` tells which one it is. */
  constructor(private readonly memory: vscode.Memento) {
    const column = memory.get<vscode.ViewColumn>(COLUMN_KEY);
    if (vscode.window.tabGroups.all.some((group) => group.viewColumn === column && group.tabs.length === 0)) {
      void this.open(column);
    }
  }

  /** Shows the pane in `column`, or else beside the current editor, which keeps the focus. */
  open(column = findColumn()): Promise<void> {
    this.opening ??= this.show(column).finally(() => (this.opening = undefined));
    return this.opening;
  }

  private async show(viewColumn: vscode.ViewColumn | undefined): Promise<void> {
    const document = await vscode.languages.setTextDocumentLanguage(
      await vscode.workspace.openTextDocument(URI), LANGUAGE);
    this.title = document.lineAt(0).text;
    if (viewColumn) {
      await vscode.window.showTextDocument(document, { viewColumn, preserveFocus: true, preview: false });
      return;
    }
    // A new group of its own, and a locked one: or else a file that a link opens would cover the pane.
    await vscode.commands.executeCommand("workbench.action.newGroupRight");
    await vscode.window.showTextDocument(document, { viewColumn: vscode.ViewColumn.Active, preview: false });
    await vscode.commands.executeCommand("workbench.action.lockEditorGroup");
    await vscode.commands.executeCommand("workbench.action.focusLeftGroupWithoutWrap");
  }

  update(answer: Answer): void {
    if (isDeepStrictEqual(answer, this.answer)) {
      return;
    }
    this.answer = answer;
    this.changed.fire(URI);
    this.renewLinks(); // The text may be the same, as in two clones.
  }

  dispose(): void {
    this.links?.dispose();
    this.subscriptions.dispose();
  }

  /** VS Code asks a new provider for links at once. After a change of text it would wait for a second. */
  private renewLinks(): void {
    this.links?.dispose();
    this.links = this.answer.kind === "report" ? provideLinks(this.answer) : undefined;
  }

  /** Another file's context starts at its top. A change to the same one keeps the reader's place. */
  private rewindForNewFile(document: vscode.TextDocument): void {
    const title = document.lineAt(0).text;
    if (title === this.title) {
      return;
    }
    this.title = title;
    for (const editor of vscode.window.visibleTextEditors.filter((each) => each.document === document)) {
      editor.selection = new vscode.Selection(0, 0, 0, 0);
      editor.revealRange(editor.selection, vscode.TextEditorRevealType.AtTop);
    }
  }
}

function provideLinks({ context, folder }: Answer & { kind: "report" }): vscode.Disposable {
  return vscode.languages.registerDocumentLinkProvider(SELECTOR, {
    provideDocumentLinks: (document) =>
      findLinks(document.getText(), context).map((link) => {
        const target = uriOf(link.file, folder).with({ fragment: link.line ? `L${link.line}` : "" });
        return new vscode.DocumentLink(rangeOf(document, link), target);
      }),
  });
}
