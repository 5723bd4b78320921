// Gives each process a Worker. Starting one is slow, so a spare of each kind is kept warm, and a Worker whose Go
// program ended cleanly is used again. A node process always gets a fresh one, since it may have changed any global.

import type { Envelope, FromProcess } from "../../sys/wire/mailbox.ts";
import { Blocks } from "../../vfs/buffer/blocks.ts";
import type { Code, Kind, Programs } from "./programs.ts";
import { Runner, type Supervisor } from "./runner.ts";
import { nextTask } from "./task.ts";

const MAX_IDLE = 3;
/** How long more spares than one are kept. */
const IDLE_MS = 10_000;
/** How long a Worker has, after its Go program's exit, to say that it is clean. */
const CLEANUP_MS = 2000;
const NO_DATA = new Uint8Array();

/** What workers_js.go exports, and the two functions that it attaches. */
export interface GoKernel {
  syscall(pid: number, ticket: number, mode: number, block: number, offset: number, head: number, data: number): void;
  crash(pid: number, reason: string): void;
  resume(): void;
}

export class Machine implements Supervisor {
  readonly blocks = new Blocks();
  readonly revision = new Int32Array(new SharedArrayBuffer(4));
  /** Filled in before the first process starts. */
  readonly kernel = {} as GoKernel;
  readonly #programs: Programs;
  readonly #idle = new Map<Code, Runner[]>();
  /** The processes whose program is still being loaded. */
  readonly #waiting = new Set<number>();
  readonly #busy = new Map<number, Runner>();
  readonly #cleaning = new Map<Runner, ReturnType<typeof setTimeout>>();
  readonly #decoder = new TextDecoder();
  #waking = false;
  #thinning: ReturnType<typeof setTimeout> | undefined;

  constructor(programs: Programs) {
    this.#programs = programs;
  }

  /** The `machine` module that workers_js.go imports. Go is on the stack, so none of these may throw or call it. */
  readonly imports = {
    start: (pid: number, kind: number, kindLength: number, json: number, jsonLength: number): void =>
      this.#start(pid, this.#text(kind, kindLength), this.#text(json, jsonLength)),
    signal: (pid: number, signal: number): void => this.#busy.get(pid)?.post({ type: "signal", signal }),
    stop: (pid: number, voluntary: number): void => this.#stop(pid, voluntary !== 0),
    wake: (): void => void this.#wake(),
    treeChanged: (): void => void Atomics.add(this.revision, 0, 1),
    reply: (...args: [number, number, number, number, number, number, number, number]): void => {
      const [pid, ticket, mode, head, headLength, block, offset, length] = args;
      const data = length > 0 ? this.blocks.view(block, offset, length) : NO_DATA;
      this.#busy.get(pid)?.reply(ticket, mode, this.blocks.view(0, head, headLength), data);
    },
  };

  warm(kind: Kind): void {
    const code = this.#programs.get(kind);
    if (code && this.#spares(code).length === 0) this.#spares(code).push(new Runner(code, this));
  }

  syscall(pid: number, call: Envelope, block: number, offset: number): void {
    this.kernel.syscall(pid, call.ticket, call.mode, block, offset, call.headLength, call.dataLength);
  }

  heard(runner: Runner, message: FromProcess): void {
    if (message?.type === "thread" && message.port instanceof MessagePort) {
      const thread = this.#busy.get(message.pid);
      if (thread?.code.kind !== "node") return;
      runner.threads.push(message.pid);
      thread.post({ type: "thread", port: message.port }, [message.port]);
      return;
    }
    const pid = runner.pid;
    const idle = this.#spares(runner.code);
    const reusable = this.#cleaning.has(runner) && message?.type === "ended" && message.clean;
    this.#release(runner);
    if (reusable && idle.length < MAX_IDLE) {
      idle.push(runner);
      clearTimeout(this.#thinning);
      this.#thinning = setTimeout(() => this.#thin(), IDLE_MS);
      return;
    }
    runner.terminate();
    if (idle.includes(runner)) idle.splice(idle.indexOf(runner), 1);
    // The kernel ignores this for a process that has already ended.
    this.kernel.crash(pid, message?.type === "crashed" ? String(message.reason) : "it ended without an exit code");
  }

  #start(pid: number, kind: Kind, json: string): void {
    const code = this.#programs.get(kind);
    if (!code) {
      void this.#startLater(pid, kind, json);
      return;
    }
    try {
      const runner = this.#spares(code).pop() ?? new Runner(code, this);
      runner.pid = pid;
      this.#busy.set(pid, runner);
      runner.post({ type: "start", json });
    } catch (error) {
      void nextTask().then(() => this.kernel.crash(pid, `the browser could not start a Worker: ${error}`));
      return;
    }
    setTimeout(() => {
      try {
        this.warm(kind);
      } catch {
        // The next start tries again, and has a process to report to.
      }
    });
  }

  async #startLater(pid: number, kind: Kind, json: string): Promise<void> {
    this.#waiting.add(pid);
    try {
      await this.#programs.load(kind);
      if (this.#waiting.delete(pid)) this.#start(pid, kind, json);
    } catch (error) {
      this.kernel.crash(pid, (error as Error).message);
    }
  }

  #stop(pid: number, voluntary: boolean): void {
    this.#waiting.delete(pid);
    const runner = this.#busy.get(pid);
    if (!runner) return;
    if (voluntary && runner.code.reusable) {
      const giveUp = (): void => this.heard(runner, { type: "ended", clean: false });
      this.#cleaning.set(runner, setTimeout(giveUp, CLEANUP_MS));
      return;
    }
    this.#release(runner);
    runner.terminate();
  }

  #release(runner: Runner): void {
    clearTimeout(this.#cleaning.get(runner));
    this.#cleaning.delete(runner);
    this.#busy.delete(runner.pid);
    runner.pid = 0;
    for (const pid of runner.threads.splice(0)) void nextTask().then(() => this.kernel.crash(pid, ""));
  }

  #thin(): void {
    for (const spares of this.#idle.values()) for (const runner of spares.splice(1)) runner.terminate();
  }

  #spares(code: Code): Runner[] {
    const spares = this.#idle.get(code) ?? [];
    this.#idle.set(code, spares);
    return spares;
  }

  async #wake(): Promise<void> {
    if (this.#waking) return;
    this.#waking = true;
    await nextTask();
    this.#waking = false;
    this.kernel.resume();
  }

  #text(address: number, length: number): string {
    return this.#decoder.decode(this.blocks.view(0, address, length));
  }
}
