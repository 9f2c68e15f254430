// The current file's tokens in the status bar. A click opens the pane.
import * as vscode from "vscode";
import type { Answer } from "./servers";

function formatNumber(number: number): string {
  return number.toLocaleString("en-US");
}

function formatCount(number: number, noun: string): string {
  return `${formatNumber(number)} ${noun}${number === 1 ? "" : "s"}`;
}

export class Status implements vscode.Disposable {
  private readonly item = vscode.window.createStatusBarItem("tokens", vscode.StatusBarAlignment.Right, 101);

  constructor() {
    this.item.name = "ctxfs";
    this.item.command = "ctxfs.showContext";
  }

  /** The tooltip is a string, which VS Code does not read as Markdown. */
  update(answer: Answer): void {
    if (answer.kind === "none") {
      this.item.hide();
      return;
    }
    if (answer.kind === "report") {
      const { tokens, layers } = answer.context;
      this.item.text = `$(layers) ${formatCount(tokens.total, "token")}`;
      this.item.tooltip =
        `Show this file's ${formatCount(layers.length, "layer")}: ` +
        `${formatCount(tokens.launch, "token")} at launch, ${formatNumber(tokens.access)} on access`;
    } else {
      this.item.text = "$(warning) ctxfs";
      this.item.tooltip = answer.text.split("\n")[0];
    }
    this.item.show();
  }

  dispose(): void {
    this.item.dispose();
  }
}
