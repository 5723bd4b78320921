// The kernel's hold on one Worker that runs processes.

import {
  BODY,
  type Boot,
  type Envelope,
  type FromProcess,
  Mailbox,
  Mode,
  type ToProcess,
} from "../../sys/wire/mailbox.ts";
import { encode } from "../../sys/wire/wire.ts";
import type { Blocks } from "../../vfs/buffer/blocks.ts";
import type { Code } from "./programs.ts";
import { nextTask } from "./task.ts";

export interface Supervisor {
  blocks: Blocks;
  revision: Boot["revision"];
  syscall(pid: number, call: Envelope, block: number, offset: number): void;
  heard(runner: Runner, message: FromProcess): void;
}

/** After this many calls without a pause, the kernel's other work gets a turn. */
const MAX_CALLS_IN_A_ROW = 64;
const OUT_OF_MEMORY = encode({ errno: 12, nums: [], strs: [] }).slice();

export class Runner {
  readonly code: Code;
  /** Zero while it has no process. */
  pid = 0;
  /** The processes that end with this one. */
  readonly threads: number[] = [];
  readonly #worker: Worker;
  readonly #port: MessagePort;
  readonly #mailbox = new Mailbox();
  /** The call that is being handled, until it has a reply. */
  #unanswered: Envelope | undefined;
  #terminated = false;

  constructor(code: Code, supervisor: Supervisor) {
    this.code = code;
    this.#worker = new Worker(code.url, { name: code.kind });
    const { port1, port2 } = new MessageChannel();
    this.#port = port1;
    port1.onmessage = ({ data }: MessageEvent<FromProcess>): void => supervisor.heard(this, data);
    this.#worker.onerror = (event: ErrorEvent): void => {
      event.preventDefault();
      supervisor.heard(this, { type: "crashed", reason: event.message ?? "its Worker did not start" });
    };
    const boot: Boot = { shared: this.#mailbox.shared, port: port2, revision: supervisor.revision, ...code.boot };
    this.#worker.postMessage(boot, [port2]);
    void this.#serve(supervisor);
  }

  post(message: ToProcess, transfer: Transferable[] = []): void {
    this.#port.postMessage(message, transfer);
  }

  /** It must not throw, since Go is on the stack. */
  reply(ticket: number, mode: number, head: Uint8Array, data: Uint8Array): void {
    try {
      this.#deliver(ticket, mode, head, data);
    } catch {
      this.#deliver(ticket, mode, OUT_OF_MEMORY, new Uint8Array());
    }
  }

  terminate(): void {
    this.#terminated = true;
    this.#worker.terminate();
    this.#worker.onerror = (event: ErrorEvent): void => event.preventDefault();
    this.#port.close();
    this.#mailbox.interrupt();
  }

  #deliver(ticket: number, mode: number, head: Uint8Array, data: Uint8Array): void {
    const atOnce = this.#unanswered?.ticket === ticket;
    if (mode === Mode.blocking || (mode === Mode.eager && atOnce)) {
      this.#mailbox.put(head, data);
      this.#mailbox.answer();
      if (atOnce) this.#unanswered = undefined;
    } else {
      const copy = data.slice();
      this.post({ type: "reply", ticket, head: head.slice(), data: copy }, [copy.buffer]);
    }
  }

  async #serve(supervisor: Supervisor): Promise<void> {
    const mailbox = this.#mailbox;
    const block = supervisor.blocks.add(mailbox.bytes);
    for (let inARow = 0; !this.#terminated; ) {
      const arrival = mailbox.arrival();
      if (arrival || ++inARow > MAX_CALLS_IN_A_ROW) {
        inARow = 0;
        await (arrival ?? nextTask());
      } else {
        // A Runner may be made while Go is on the stack, and Go must not be entered twice.
        await undefined;
      }
      const call = this.#terminated ? undefined : mailbox.take();
      if (!call) continue;
      this.#unanswered = call;
      supervisor.syscall(this.pid, call, block, BODY);
      if (this.#unanswered && call.mode !== Mode.blocking && !this.#terminated) mailbox.postpone();
      this.#unanswered = undefined;
    }
    supervisor.blocks.remove(block);
  }
}
