// This process's hold on the kernel.

import type { ProcessContext } from "../../process/syscalls.ts";

export let context: ProcessContext;
export let sys: ProcessContext["sync"];
export let sysAsync: ProcessContext["async"];

export function connect(started: ProcessContext): void {
  context = started;
  sys = started.sync;
  sysAsync = started.async;
}

const encoder = new TextEncoder();
const decoder = new TextDecoder();

export function writeText(fd: number, text: string): void {
  sys.write(fd, -1, encoder.encode(text));
}

/** A source file's text, without its byte order mark. */
export function readText(path: string): string {
  return decoder.decode(sys.readFile(path));
}

export const S_IFMT = 0o170000;
export const S_IFDIR = 0o040000;

export function kindOf(path: string): "file" | "directory" | undefined {
  try {
    return (sys.stat(path).mode & S_IFMT) === S_IFDIR ? "directory" : "file";
  } catch {
    return undefined;
  }
}
