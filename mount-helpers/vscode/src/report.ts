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
  const headings = findHeadings(text).map((name, index) => [name.text, context.layers[index]?.file ?? ""] as const);
  const layers = new Map(headings.filter(([, file]) => path.isAbsolute(file))); // a client may make a layer up
  const repository = findRepository(layers, context);
  const others = [
    ...context.skipped.filter(({ code }) => code !== "missing").map(({ file }) => file),
    ...[...context.layers, ...context.skipped].map((each) => each.imported_by),
    ...[...(context.guards?.rules ?? []), ...(context.guards?.hooks ?? [])].map(({ file }) => file),
  ];
  const files = others.filter((file): file is string => path.isAbsolute(file ?? "") && file !== repository);
  return new Map([...files.map((file) => [nameOf(file, repository), file] as const), ...layers]);
}

/** The start of `name` up to each of its spaces. */
function beginningsOf(name: string): string[] {
  return Array.from(name.matchAll(/ +/g), ({ index }) => name.slice(0, index));
}

/** The file that `phrase` names. After the name it may have ":LINE" and punctuation. */
function lookUp(phrase: string, files: Map<string, string>) {
  const bare = phrase.replace(/[).,:;]{1,3}$/, "");
  const [, name = "", line] = /^(.*):(\d+)$/.exec(bare) ?? [];
  const punctuation = phrase.length - bare.length;
  return [
    { file: files.get(phrase), punctuation: 0 },
    { file: files.get(bare), punctuation },
    { file: files.get(name), punctuation, line },
  ].find(({ file }) => file);
}

/** Every NAME and NAME:LINE in the report's own words. The targets come from `context`, never from the text. */
export function findLinks(report: string, context: Context): Link[] {
  const text = withoutOwnTexts(report);
  const files = filesByName(text, context);
  const beginnings = new Set([...files.keys()].flatMap(beginningsOf));
  const words = Array.from(text.matchAll(/[^ \r\n]+/g), (found) => nameAt(found));

  // A name may hold spaces, and be wrapped at them. So a phrase grows for as long as it begins some name.
  const longestFrom = (first: number, start: number) => {
    let longest;
    for (let last = first, word; (word = words[last]); last++) {
      const phrase = text.slice(start, word.end).replace(/\r?\n */g, " ");
      const found = lookUp(phrase, files);
      longest = found ? { ...found, end: word.end - found.punctuation } : longest;
      if (!beginnings.has(phrase)) {
        break;
      }
    }
    return longest;
  };

  const links: Link[] = [];
  for (const [index, { start }] of words.entries()) {
    const found = start < (links.at(-1)?.end ?? 0) ? undefined : longestFrom(index, start);
    if (found?.file) {
      const { file, line } = found;
      const parts = text.slice(start, found.end).matchAll(/[^ \r\n][^\r\n]*/g); // one for each line, less its indent
      links.push(...Array.from(parts, (part) => ({ ...nameAt(part, start), file, line })));
    }
  }
  return links;
}
