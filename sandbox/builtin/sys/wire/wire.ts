// The messages between a process and the kernel, encoded as wire.go describes.

export interface Message {
  errno: number;
  nums: number[];
  strs: string[];
}

/** What a process is told when it begins. */
export interface Start {
  program: string;
  pid: number;
  ppid: number;
  args: string[];
  env: string[] | null;
  dir: string;
}

const HEADER = 8;
const encoder = new TextEncoder();
const decoder = new TextDecoder("utf-8", { ignoreBOM: true });

// Making a buffer takes longer than filling it.
const scratch = new Uint8Array(16 << 10);

/** The result holds until the next call. */
export function encode({ errno, nums, strs }: Message): Uint8Array {
  const text = strs.length > 0 ? `${strs.join("\0")}\0` : "";
  const textAt = HEADER + 8 * nums.length;
  const most = textAt + 3 * text.length;
  const bytes = most <= scratch.length ? scratch : new Uint8Array(most);
  const view = new DataView(bytes.buffer);
  view.setUint32(0, errno, true);
  view.setUint32(4, nums.length, true);
  for (const [i, n] of nums.entries()) view.setFloat64(HEADER + 8 * i, n, true);
  return bytes.subarray(0, textAt + encoder.encodeInto(text, bytes.subarray(textAt)).written);
}

/** The bytes must not be shared, since TextDecoder refuses those. */
export function decode(bytes: Uint8Array): Message {
  const view = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
  const nums: number[] = [];
  for (let i = 0, count = view.getUint32(4, true); i < count; i++) nums.push(view.getFloat64(HEADER + 8 * i, true));
  const textAt = HEADER + 8 * nums.length;
  const strs = textAt < bytes.length ? decoder.decode(bytes.subarray(textAt, -1)).split("\0") : [];
  return { errno: view.getUint32(0, true), nums, strs };
}
