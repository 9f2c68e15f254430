// Finds the layers and the names of files in the text of a context. docs/formats.md describes that text.
import * as os from "node:os";
import * as path from "node:path";
import { pathBelow } from "./paths";
import type { Context } from "./protocol";

/** A name in the text, from the offset `start` up to `end`. */
export interface Name {
  text: string;
  start: number;
  end: number;
}

export interface Link extends Name {
  file: string;
  line?: string;
}

// The `m` flag would take U+2028 for the end of a line.
const OWN_TEXT = /(?<=\n)(~{3,}) markdown\r?\n.*?\n\1(?=\r?\n|$)/gs;
const HEADING = /(?<=\n# Layer \d+ of \d+: )[^\r\n]+/g;

/** A layer's own text could imitate the report, so it is blanked out. The offsets stay. */
function withoutOwnTexts(text: string): string {
  return text.replace(OWN_TEXT, (own) => "\n".repeat(own.length));
}

function nameAt({ 0: text, index }: RegExpExecArray, offset = 0): Name {
  return { text, start: offset + index, end: offset + index + text.length };
}

/** The name in each layer's heading, in the order of the layers. */
export function findHeadings(text: string): Name[] {
  return Array.from(withoutOwnTexts(text).matchAll(HEADING), (found) => nameAt(found));
}

/** Names are relative to the repository. Any layer with such a name tells how far up that is. */
function findRepository(layers: Map<string, string>, context: Context): string {
  const [name, file] = [...layers].find(([each]) => !/^~?\//.test(each)) ?? [];
  return name && file ? path.join(file, ...name.split("/").map(() => "..")) : context.launch_dir;
}

function nameOf(file: string, repository: string): string {
  const fromHome = pathBelow(os.homedir(), file);
  return pathBelow(repository, file) ?? (fromHome === undefined ? file : `~/${fromHome}`);
}

/** Each file that the report may name, by that name. A heading gives a layer's name with all its escapes. */
function filesByName(text: string, context: Context): Map<string, string> {
  const layers = new Map(findHeadings(text).map((name, index) => [name.text, context.layers[index]?.file ?? ""]));
  const repository = findRepository(layers, context);
  const others = [
    ...context.skipped.filter(({ code }) => code !== "missing").map(({ file }) => file),
    ...[...context.layers, ...context.skipped].map((each) => each.imported_by),
    ...[...(context.guards?.rules ?? []), ...(context.guards?.hooks ?? [])].map(({ file }) => file),
  ];
  const named = others.flatMap((file) => (file ? [[nameOf(file, repository), file] as const] : []));
  return new Map([...named, ...layers].filter(([name, file]) => name && file));
}

/** A long name may be wrapped at any of its spaces. */
function patternOf(name: string): string {
  return name.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&").replace(/ +/g, "(?:$&|\\r?\\n *)");
}

/** Every NAME and NAME:LINE in the report's own words. The targets come from `context`, never from the text. */
export function findLinks(text: string, context: Context): Link[] {
  const longestFirst = [...filesByName(text, context)].sort(([one], [other]) => other.length - one.length);
  if (longestFirst.length === 0) {
    return [];
  }
  const names = longestFirst.map(([name]) => `(${patternOf(name)})`).join("|");
  const pattern = new RegExp(`(?<=[\\s(])(?:${names})(?::(?<line>\\d+))?(?=[).,:;]*\\s)`, "g");
  return [...withoutOwnTexts(text).matchAll(pattern)].flatMap((found) => {
    const file = longestFirst[found.slice(1).findIndex(Boolean)]?.[1] ?? "";
    const parts = found[0].matchAll(/[^ \r\n][^\r\n]*/g); // one on each line, without the indentation
    return Array.from(parts, (part) => ({ ...nameAt(part, found.index), file, line: found.groups?.line }));
  });
}
