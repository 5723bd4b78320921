import type { SyscallError } from "./syscalls.ts";

/** Linux's numbers, which Go's js port shares, for every error that the kernel gives. */
const CODES: Record<number, string> = {
  1: "EPERM",
  2: "ENOENT",
  3: "ESRCH",
  5: "EIO",
  7: "E2BIG",
  8: "ENOEXEC",
  9: "EBADF",
  10: "ECHILD",
  11: "EAGAIN",
  12: "ENOMEM",
  13: "EACCES",
  16: "EBUSY",
  17: "EEXIST",
  20: "ENOTDIR",
  21: "EISDIR",
  22: "EINVAL",
  24: "EMFILE",
  25: "ENOTTY",
  27: "EFBIG",
  28: "ENOSPC",
  29: "ESPIPE",
  31: "EMLINK",
  32: "EPIPE",
  36: "ENAMETOOLONG",
  38: "ENOSYS",
  39: "ENOTEMPTY",
  40: "ELOOP",
  84: "EILSEQ",
  88: "ENOTSOCK",
  98: "EADDRINUSE",
  105: "ENOBUFS",
  107: "ENOTCONN",
  111: "ECONNREFUSED",
};

/** It has no frames, which would cost more than the call. Whoever shows it to a program words it anew. */
export function failure(code: string): SyscallError {
  return Object.assign(Object.create(Error.prototype), { message: code, code });
}

export function failureOf(errno: number): SyscallError {
  return failure(CODES[errno] ?? `errno ${errno}`);
}
