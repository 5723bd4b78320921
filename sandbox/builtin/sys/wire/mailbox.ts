// The memory that one process shares with the kernel. It holds one call or one reply at a time: a head, which is an
// encoded message, and bulk data. Every call goes this way, even one whose reply comes later as a posted message, so
// the kernel sees a process's calls in the order in which they were made.

/** How a call wants its reply. */
export const Mode = {
  /** In the mailbox, however long that takes. */
  blocking: 0,
  /** In the mailbox if it is ready at once, and otherwise posted. */
  eager: 1,
  posted: 2,
} as const;

/** The head length that says a reply will be posted. */
const LATER = -1;

// Indexes of the 32-bit words that come first.
const CALLS = 0;
const REPLIES = 1;
const MODE = 2;
const HEAD_LENGTH = 3;
const DATA_LENGTH = 4;

/** Where the head starts. The data follows it. */
export const BODY = 32;
const FIRST_SIZE = 64 << 10;
/** Room for the largest file and the largest argument list. */
const MAX_SIZE = 144 << 20;

// A program may replace globals, so take these first.
const { add, load, store, notify, wait, waitAsync } = Atomics;

export interface Parcel {
  head: Uint8Array;
  data: Uint8Array;
}

export interface Envelope {
  ticket: number;
  mode: number;
  headLength: number;
  dataLength: number;
}

export class Mailbox {
  readonly shared: SharedArrayBuffer;
  /** Follows the buffer's length as it grows. */
  readonly bytes: Uint8Array;
  readonly #words: Int32Array;
  /** The number of the last call that this side has made or taken. */
  ticket = 0;

  constructor(shared = new SharedArrayBuffer(FIRST_SIZE, { maxByteLength: MAX_SIZE })) {
    this.shared = shared;
    this.bytes = new Uint8Array(shared);
    this.#words = new Int32Array(shared, 0, BODY / 4);
  }

  /** Throws a RangeError if it cannot hold that much. */
  put(head: Uint8Array, data: Uint8Array): void {
    const size = BODY + head.length + data.length;
    if (size > this.shared.byteLength) this.shared.grow(size);
    this.bytes.set(head, BODY);
    this.bytes.set(data, BODY + head.length);
    store(this.#words, HEAD_LENGTH, head.length);
    store(this.#words, DATA_LENGTH, data.length);
  }

  /** The process's side: sends what was put. Returns views of the reply, or nothing if it will be posted. */
  call(mode: number): Parcel | undefined {
    const words = this.#words;
    store(words, MODE, mode);
    this.ticket = (add(words, CALLS, 1) + 1) | 0;
    notify(words, CALLS);
    for (let seen = load(words, REPLIES); seen !== this.ticket; seen = load(words, REPLIES)) wait(words, REPLIES, seen);
    const headLength = load(words, HEAD_LENGTH);
    if (headLength === LATER) return undefined;
    const dataAt = BODY + headLength;
    return {
      head: this.bytes.subarray(BODY, dataAt),
      data: this.bytes.subarray(dataAt, dataAt + load(words, DATA_LENGTH)),
    };
  }

  /** The kernel's side: a promise for the next call, or nothing if there already is one. */
  arrival(): Promise<unknown> | undefined {
    const result = waitAsync(this.#words, CALLS, this.ticket);
    return result.async ? result.value : undefined;
  }

  /** Settles the promise of `arrival`, which would otherwise keep the memory alive. */
  interrupt(): void {
    notify(this.#words, CALLS);
  }

  /** Returns the new call, if any. The process is not trusted, so lengths that make no sense become zero. */
  take(): Envelope | undefined {
    const words = this.#words;
    const ticket = load(words, CALLS);
    if (ticket === this.ticket) return undefined;
    this.ticket = ticket;
    let headLength = load(words, HEAD_LENGTH);
    let dataLength = load(words, DATA_LENGTH);
    if (headLength < 0 || dataLength < 0 || BODY + headLength + dataLength > this.shared.byteLength) {
      headLength = dataLength = 0;
    }
    return { ticket, mode: load(words, MODE), headLength, dataLength };
  }

  /** Lets the process go on, with the reply that was put. */
  answer(): void {
    store(this.#words, REPLIES, this.ticket);
    notify(this.#words, REPLIES);
  }

  /** Lets the process go on without a reply. */
  postpone(): void {
    store(this.#words, HEAD_LENGTH, LATER);
    this.answer();
  }
}

/** The one message that the kernel posts to a process's Worker itself. All others go through the port. */
export interface Boot {
  shared: SharedArrayBuffer;
  port: MessagePort;
  /** One shared number, which every change of the file tree advances. */
  revision: Int32Array;
  /** The program's wasm, if it has any. */
  module?: WebAssembly.Module;
  /** The further files of a lazily loaded program, by name. */
  data?: Record<string, Blob>;
}

export type ToProcess =
  | { type: "start"; json: string }
  | { type: "signal"; signal: number }
  /** The port holds a message from the process whose thread this one is. */
  | { type: "thread"; port: MessagePort }
  | ({ type: "reply"; ticket: number } & Parcel);

export type FromProcess =
  /** A Go program has ended, and left its Worker fit or unfit for another. */
  | { type: "ended"; clean: boolean }
  | { type: "crashed"; reason: string }
  /** Asks that the port be passed to that process, which then ends when the sender does. */
  | { type: "thread"; pid: number; port: MessagePort };
