// Starts the kernel in this Worker, and answers the page over the control port. launch_js.go is the page's side.

import { runGo } from "../../process/go.ts";
import { type GoKernel, Machine } from "./machine.ts";
import { compile, Programs } from "./programs.ts";

/** The page's first message. Each later one asks for a sign of life. */
interface Launch {
  wasm: Blob;
  go: Blob;
  node: Blob;
  /** Where the sandbox protocol is served. */
  port: MessagePort;
}

export function serveKernel(control: MessagePort): void {
  const fail = (reason: unknown): void => control.postMessage({ failed: String(reason) });
  addEventListener("error", (event) => fail(event.message));
  addEventListener("unhandledrejection", (event) => fail(event.reason));
  control.onmessage = ({ data }: MessageEvent<Launch>): void => void run(data, control).then(fail, fail);
}

async function run(launch: Launch, control: MessagePort): Promise<string> {
  control.onmessage = null;
  const module = await compile(launch.wasm);
  const programs = new Programs(control);
  programs.add("go", launch.go, { module }, true);
  programs.add("node", launch.node, {}, false);
  const machine = new Machine(programs);
  return runGo(module, {
    name: "kernel",
    imports: { blocks: machine.blocks.imports, machine: machine.imports },
    attach: (exports) => {
      machine.blocks.memory = exports.mem as WebAssembly.Memory;
      machine.kernel.syscall = exports.syscall as GoKernel["syscall"];
    },
    host: {
      port: launch.port,
      attach: (crash: GoKernel["crash"], resume: GoKernel["resume"]): void => {
        Object.assign(machine.kernel, { crash, resume });
        control.onmessage = (): void => {
          resume();
          control.postMessage({});
        };
        control.postMessage({});
        setTimeout(() => {
          machine.warm("go");
          machine.warm("node");
        });
      },
    },
  });
}
