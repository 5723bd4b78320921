// The kernel answers readFile in one step, so it leaves a device such as /dev/stdin, or a large file, to be read in pieces.

import { failure } from "./errors.ts";
import type { ProcessContext, SyscallError } from "./syscalls.ts";

type Both = Pick<ProcessContext, "sync" | "async">;

const PIECE = 1 << 20;
const MAX_FILE_SIZE = 128 << 20;

class Pieces {
  readonly #pieces: Uint8Array[] = [];
  #size = 0;

  /** Returns whether there may be more. */
  add(piece: Uint8Array): boolean {
    this.#pieces.push(piece);
    this.#size += piece.length;
    if (this.#size > MAX_FILE_SIZE) throw failure("EFBIG");
    return piece.length > 0;
  }

  join(): Uint8Array {
    const whole = new Uint8Array(this.#size);
    let at = 0;
    for (const piece of this.#pieces) {
      whole.set(piece, at);
      at += piece.length;
    }
    return whole;
  }
}

export function readDevicesToo({ sync, async }: Both): Both {
  const open = (path: string, error: unknown): number => {
    if ((error as SyscallError).code !== "ESPIPE") throw error;
    return sync.open(path, 0, 0);
  };
  const readSync = (fd: number): Uint8Array => {
    const pieces = new Pieces();
    try {
      while (pieces.add(sync.read(fd, PIECE, -1)));
    } finally {
      sync.close(fd);
    }
    return pieces.join();
  };
  const readAsync = async (fd: number): Promise<Uint8Array> => {
    const pieces = new Pieces();
    try {
      while (pieces.add(await async.read(fd, PIECE, -1)));
    } finally {
      sync.close(fd);
    }
    return pieces.join();
  };
  const readFile = (path: string): Uint8Array => {
    try {
      return sync.readFile(path);
    } catch (error) {
      return readSync(open(path, error));
    }
  };
  return {
    sync: { ...sync, readFile },
    async: { ...async, readFile: (path) => async.readFile(path).catch((error) => readAsync(open(path, error))) },
  };
}
