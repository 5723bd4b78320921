// The inside of a process whose program is in TypeScript.

import { type Boot, type FromProcess, Mailbox, Mode, type Parcel, type ToProcess } from "../sys/wire/mailbox.ts";
import { decode, encode, type Start } from "../sys/wire/wire.ts";
import { type Call, calls } from "./calls.ts";
import { readDevicesToo } from "./devices.ts";
import { failure, failureOf } from "./errors.ts";
import { rememberLookups } from "./lookups.ts";
import type { ProcessContext } from "./syscalls.ts";

const NO_DATA = new Uint8Array();
const BrowserChannel = MessageChannel;

/** Waits until the kernel gives this Worker a process, then runs the program as that process. */
export function serveProcess(program: (context: ProcessContext) => void): void {
  const boot = ({ data: { shared, port, revision } }: MessageEvent<Boot>): void => {
    const client = new Client(new Mailbox(shared));
    const signalListeners: ((signal: number) => void)[] = [];
    let becomeThread: (message: unknown) => void;
    const threadMessage = new Promise((resolve) => {
      becomeThread = resolve;
    });
    const startThread = (pid: number, message: unknown, transfer: ArrayBuffer[]): void => {
      const { port1, port2 } = new BrowserChannel();
      port1.postMessage(message, transfer);
      port.postMessage({ type: "thread", pid, port: port2 } satisfies FromProcess, [port2]);
    };
    port.onmessage = ({ data: message }: MessageEvent<ToProcess>): void => {
      if (message.type === "reply") {
        client.settle(message.ticket, message);
      } else if (message.type === "signal") {
        for (const listener of signalListeners) listener(message.signal);
      } else if (message.type === "thread") {
        message.port.onmessage = ({ data }: MessageEvent): void => becomeThread(data);
      } else {
        const { pid, ppid, args, env, dir }: Start = JSON.parse(message.json);
        const onSignal = (listener: (signal: number) => void): void => void signalListeners.push(listener);
        program({
          pid,
          ppid,
          args,
          env: env ?? [],
          dir,
          onSignal,
          startThread,
          threadMessage,
          ...client.syscalls(revision),
        });
      }
    };
  };
  addEventListener("message", boot, { once: true });
}

class Client {
  readonly #mailbox: Mailbox;
  readonly #pending = new Map<number, (reply: Parcel) => void>();

  constructor(mailbox: Mailbox) {
    this.#mailbox = mailbox;
  }

  syscalls(revision: Boot["revision"]): Pick<ProcessContext, "sync" | "async"> {
    const sync: Record<string, unknown> = {};
    const async: Record<string, unknown> = {};
    for (const [name, make] of Object.entries(calls) as [string, (...args: unknown[]) => Call<unknown>][]) {
      sync[name] = (...args: unknown[]): unknown => this.#blocking(name, make(...args));
      async[name] = (...args: unknown[]): Promise<unknown> => this.#posted(name, make(...args));
    }
    const direct = { sync, async } as unknown as Pick<ProcessContext, "sync" | "async">;
    return readDevicesToo({ ...direct, sync: rememberLookups(direct.sync, revision) });
  }

  settle(ticket: number, reply: Parcel): void {
    const resolve = this.#pending.get(ticket);
    this.#pending.delete(ticket);
    resolve?.(reply);
  }

  #blocking(name: string, call: Call<unknown>): unknown {
    const { head, data } = this.#send(name, call, Mode.blocking) as Parcel;
    return read(call, { head: head.slice(), data: data.length > 0 ? data.slice() : NO_DATA });
  }

  // The reply is posted even if it is ready at once, so that a loop of such calls lets timers run.
  async #posted(name: string, call: Call<unknown>): Promise<unknown> {
    this.#send(name, call, Mode.posted);
    return read(call, await new Promise<Parcel>((resolve) => this.#pending.set(this.#mailbox.ticket, resolve)));
  }

  #send(name: string, { nums, strs, data = NO_DATA }: Call<unknown>, mode: number): Parcel | undefined {
    if (strs.some((text) => text.includes("\0"))) throw failure("EINVAL");
    const head = encode({ errno: 0, nums, strs: [name, ...strs] });
    try {
      this.#mailbox.put(head, data);
    } catch (error) {
      throw error instanceof RangeError ? failure(data.length > head.length ? "EFBIG" : "E2BIG") : error;
    }
    return this.#mailbox.call(mode);
  }
}

function read<Result>(call: Call<Result>, { head, data }: Parcel): Result {
  const reply = decode(head);
  if (reply.errno !== 0) throw failureOf(reply.errno);
  return call.read(reply, data);
}
