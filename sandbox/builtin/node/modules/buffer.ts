// The `buffer` package, with base64url, Node's error codes, and the browser's much faster UTF-8.

import library from "buffer/";
import { invalidType, refusing, typeError } from "../core/errors.ts";
import type { Loose } from "../core/types.ts";

export const { Buffer } = library;

const Patched: Loose = Buffer;
const { from, byteLength, isEncoding, prototype } = Patched;
const { toString: toText, write } = prototype;
const encoder = new TextEncoder();
const decoder = new TextDecoder("utf-8", { ignoreBOM: true });
const browserAtob = atob.bind(globalThis);
const MAX_LENGTH = library.kMaxLength;
const MAX_STRING_LENGTH = 2 ** 29 - 24;

const isUtf8Name = (encoding: unknown): boolean => !encoding || encoding === "utf8" || encoding === "utf-8";

/** The library reads both base64 alphabets, but knows only one name. */
function known(encoding: Loose): Loose {
  if (typeof encoding !== "string" || encoding === "" || isEncoding(encoding)) return encoding;
  if (encoding.toLowerCase() === "base64url") return "base64";
  throw typeError("ERR_UNKNOWN_ENCODING", `Unknown encoding: ${encoding}`);
}

/** A Buffer over the same memory. */
export function asBuffer(view: ArrayBufferView): Buffer {
  return Object.setPrototypeOf(new Uint8Array(view.buffer, view.byteOffset, view.byteLength), prototype);
}

export function toBytes(data: unknown, name: string, encoding?: Loose): Buffer {
  if (typeof data === "string") return Buffer.from(data, encoding ?? undefined);
  if (ArrayBuffer.isView(data)) return asBuffer(data);
  if (data instanceof ArrayBuffer) return Buffer.from(data);
  throw invalidType(name, "of type string or an instance of Buffer, TypedArray, or DataView", data);
}

export function encoded(bytes: Uint8Array, encoding?: Loose): Loose {
  return encoding && encoding !== "buffer" ? asBuffer(bytes).toString(encoding) : asBuffer(bytes);
}

/** The browser decodes many times faster, but refuses the stray characters that Node skips. */
function fromBase64(text: string): Buffer {
  let binary: string;
  try {
    binary = browserAtob(text);
  } catch {
    return from(text, "base64");
  }
  const bytes = new Uint8Array(binary.length);
  for (let i = 0; i < bytes.length; i++) bytes[i] = binary.charCodeAt(i);
  return asBuffer(bytes);
}

Patched.from = (value: Loose, encoding?: Loose, length?: number): Buffer => {
  if (typeof value === "string") {
    if (isUtf8Name(encoding)) return asBuffer(encoder.encode(value));
    return known(encoding) === "base64" ? fromBase64(value) : from(value, known(encoding));
  }
  try {
    return from(value, encoding, length);
  } catch (error) {
    if (!(error instanceof TypeError)) throw error;
    const expected = "of type string or an instance of Buffer, ArrayBuffer, or Array or an Array-like Object";
    const refusal = invalidType("first", expected, value);
    throw Object.assign(refusal, { message: refusal.message.replace('"first"', "first") });
  }
};
Patched.byteLength = (value: Loose, encoding?: Loose): number =>
  typeof value === "string" && isUtf8Name(encoding)
    ? encoder.encode(value).length
    : byteLength(value, encoding === "base64url" ? "base64" : encoding);
Patched.isEncoding = (encoding: unknown): boolean => isEncoding(encoding) || /^base64url$/i.test(String(encoding));

prototype.toString = function (this: Buffer, encoding?: Loose, start = 0, end = this.length): string {
  if (isUtf8Name(encoding) && this.buffer instanceof ArrayBuffer) {
    return decoder.decode(
      start === 0 && end >= this.length ? this : this.subarray(Math.max(start, 0), Math.max(end, 0)),
    );
  }
  const text = toText.call(this, known(encoding), start, end);
  return /^base64url$/i.test(encoding) ? text.replaceAll("+", "-").replaceAll("/", "_").replaceAll("=", "") : text;
};
prototype.write = function (this: Buffer, text: string, ...rest: unknown[]): number {
  return write.call(this, text, ...rest.map((value) => (value === "base64url" ? "base64" : value)));
};
for (const encoding of ["utf8", "latin1", "ascii", "hex", "base64", "ucs2"]) {
  prototype[`${encoding}Slice`] = function (this: Buffer, start?: number, end?: number): string {
    return this.toString(encoding as BufferEncoding, start, end);
  };
  prototype[`${encoding}Write`] = function (this: Buffer, text: string, at = 0, length = this.length - at): number {
    return this.write(text, at, length, encoding as BufferEncoding);
  };
}
prototype[Symbol.for("nodejs.util.inspect.custom")] = function (this: Buffer): string {
  const shown = this.toString("hex", 0, buffer.INSPECT_MAX_BYTES).replace(/(..)(?=.)/g, "$1 ");
  const more = this.length - buffer.INSPECT_MAX_BYTES;
  return `<Buffer ${shown}${more > 0 ? ` ... ${more} more byte${more > 1 ? "s" : ""}` : ""}>`;
};
prototype.inspect = prototype[Symbol.for("nodejs.util.inspect.custom")];

function isUtf8(input: BufferSource): boolean {
  try {
    new TextDecoder("utf-8", { fatal: true }).decode(input);
    return true;
  } catch {
    return false;
  }
}

const buffer = {
  ...{ Buffer, SlowBuffer: library.SlowBuffer, Blob, File, isUtf8 },
  isAscii: (input: BufferSource) => toBytes(input, "input").every((byte) => byte < 0x80),
  atob: browserAtob,
  btoa: btoa.bind(globalThis),
  INSPECT_MAX_BYTES: 50,
  kMaxLength: MAX_LENGTH,
  kStringMaxLength: MAX_STRING_LENGTH,
  constants: { MAX_LENGTH, MAX_STRING_LENGTH },
  ...refusing("buffer", "transcode resolveObjectURL"),
};

export default buffer;
