// How each system call is put into a message, and how its reply is read.

import type { Message } from "../sys/wire/wire.ts";
import type { DirEntry, Stat, Syscalls } from "./syscalls.ts";

export interface Call<Result> {
  nums: number[];
  strs: string[];
  data?: Uint8Array;
  read(reply: Message, data: Uint8Array): Result;
}

export type Calls = {
  [Name in keyof Syscalls]: (...args: Parameters<Syscalls[Name]>) => Call<ReturnType<Syscalls[Name]>>;
};

const STAT_LENGTH = 5;
/** A mailbox never shrinks, so a larger file is read in pieces. */
const MAX_READ_AT_ONCE = 2 << 20;

const num = ({ nums }: Message, i = 0): number => nums[i] as number;
const first = (reply: Message): number => num(reply);
const pair = (reply: Message): [number, number] => [num(reply), num(reply, 1)];
const text = ({ strs }: Message): string => strs[0] as string;
const bytes = (_: Message, data: Uint8Array): Uint8Array => data;
const nothing = (): void => {};
const stat = (reply: Message): Stat => statAt(reply, 0);

function statAt(reply: Message, at: number): Stat {
  return {
    mode: num(reply, at),
    size: num(reply, at + 1),
    ino: num(reply, at + 2),
    nlink: num(reply, at + 3),
    mtimeMs: num(reply, at + 4) / 1000,
  };
}

function entries(reply: Message): DirEntry[] {
  return reply.strs.map((name, i) => ({ name, ...statAt(reply, i * STAT_LENGTH) }));
}

function unreachable(): never {
  throw new Error("the kernel answered a call to exit");
}

export const calls: Calls = {
  stat: (path) => ({ nums: [], strs: [path], read: stat }),
  lstat: (path) => ({ nums: [], strs: [path], read: stat }),
  readdir: (path) => ({ nums: [], strs: [path], read: entries }),
  readFile: (path) => ({ nums: [MAX_READ_AT_ONCE], strs: [path], read: bytes }),
  writeFile: (path, flags, mode, data) => ({ nums: [flags, mode], strs: [path], data, read: nothing }),
  mkdir: (path, mode) => ({ nums: [mode], strs: [path], read: nothing }),
  rmdir: (path) => ({ nums: [], strs: [path], read: nothing }),
  unlink: (path) => ({ nums: [], strs: [path], read: nothing }),
  rename: (from, to) => ({ nums: [], strs: [from, to], read: nothing }),
  symlink: (target, path) => ({ nums: [], strs: [target, path], read: nothing }),
  link: (existing, path) => ({ nums: [], strs: [existing, path], read: nothing }),
  readlink: (path) => ({ nums: [], strs: [path], read: text }),
  realpath: (path) => ({ nums: [], strs: [path], read: text }),
  chmod: (path, mode) => ({ nums: [mode], strs: [path], read: nothing }),
  utimes: (path, mtimeMs) => ({ nums: [Math.round(mtimeMs * 1000)], strs: [path], read: nothing }),

  open: (path, flags, mode) => ({ nums: [flags, mode], strs: [path], read: first }),
  read: (fd, length, position) => ({ nums: [fd, length, position], strs: [], read: bytes }),
  write: (fd, position, data) => ({ nums: [fd, position], strs: [], data, read: nothing }),
  seek: (fd, offset, whence) => ({ nums: [fd, offset, whence], strs: [], read: first }),
  fstat: (fd) => ({ nums: [fd], strs: [], read: stat }),
  ftruncate: (fd, size) => ({ nums: [fd, size], strs: [], read: nothing }),
  close: (fd) => ({ nums: [fd], strs: [], read: nothing }),

  terminal: (fd) => ({
    nums: [fd],
    strs: [],
    read: (reply) => ({ cols: num(reply), rows: num(reply, 1), mode: num(reply, 2) }),
  }),
  setTerminal: (fd, mode) => ({ nums: [fd, mode], strs: [], read: nothing }),

  pipe: () => ({ nums: [], strs: [], read: pair }),
  socketpair: () => ({ nums: [], strs: [], read: pair }),
  watch: (path, recursive) => ({ nums: [Number(recursive)], strs: [path], read: first }),
  listen: (port) => ({ nums: [port], strs: [], read: (reply) => ({ fd: num(reply), port: num(reply, 1) }) }),
  accept: (fd) => ({ nums: [fd], strs: [], read: first }),
  connect: (port) => ({ nums: [port], strs: [], read: first }),
  shutdown: (fd) => ({ nums: [fd], strs: [], read: nothing }),
  download: (path) => ({ nums: [], strs: [path], read: first }),
  fetch: (request, data) => ({ nums: [], strs: [JSON.stringify(request)], data, read: first }),
  poll: (fds, pid, timeoutMs) => ({
    nums: [pid, Math.ceil(timeoutMs), ...fds],
    strs: [],
    read: (reply) => ({ readable: reply.nums.slice(1), exited: num(reply) === 1 }),
  }),

  spawn: ({ path, args, env, dir, fds }) => ({
    nums: [args.length, ...fds],
    strs: [path, dir, ...args, ...env],
    read: first,
  }),
  wait: (pid) => ({ nums: [pid], strs: [], read: (reply) => ({ code: num(reply), signal: num(reply, 1) }) }),
  kill: (pid, signal) => ({ nums: [pid, signal], strs: [], read: nothing }),
  catchSignal: (signal, caught) => ({ nums: [signal, Number(caught)], strs: [], read: nothing }),
  exit: (code) => ({ nums: [code | 0], strs: [], read: unreachable }),
};
