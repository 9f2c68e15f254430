import * as fs from "node:fs";
import * as path from "node:path";

/** The part of `file` below `folder`: "" if they are the same, and undefined if it is elsewhere. */
export function pathBelow(folder: string, file: string): string | undefined {
  const relative = path.relative(folder, file);
  return relative === ".." || relative.startsWith("../") ? undefined : relative;
}

/** `file` without links; or as it is, if it does not exist. */
export function realPath(file: string): string {
  try {
    return fs.realpathSync(file);
  } catch {
    return file;
  }
}
