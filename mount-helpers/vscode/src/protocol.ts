// What ctxfs adds to the Language Server Protocol. docs/language-server.md describes it.
import { NotificationType0, RequestType, type TextDocumentIdentifier } from "vscode-languageclient/node";

/** The parts of `ctxfs show --json` that the extension uses. */
export interface Context {
  launch_dir: string;
  tokens: { total: number; launch: number; access: number };
  layers: { file: string; imported_by?: string }[];
  skipped: { file: string; code: string; imported_by?: string }[];
  guards?: { rules: { file: string | null }[]; hooks: { file: string | null }[] };
}

export interface Report {
  text: string;
  context: Context;
}

export const CONTEXT = new RequestType<{ textDocument: TextDocumentIdentifier }, Report, void>("ctxfs/context");
export const DID_CHANGE = new NotificationType0("ctxfs/didChange");
