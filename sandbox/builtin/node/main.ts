// The `node` command of the built-in sandbox. docs/sandboxes.md#node says what it runs.

import type { ProcessContext } from "../process/syscalls.ts";
import { codeOf } from "./core/errors.ts";
import { installGlobals } from "./core/globals.ts";
import { connect, sys, writeText } from "./core/kernel.ts";
import { policy, watchLifetime } from "./core/lifetime.ts";
import { runTask } from "./core/loop.ts";
import { hasOption, options, optionValue, optionValues, parseOptions, UsageError } from "./core/options.ts";
import { loadEnvFile, process, startProcess } from "./core/process.ts";
import { correctStacks } from "./core/stack.ts";
import { runProgram } from "./loader/program.ts";

const BAD_USAGE = 9;

const HELP = `Usage: node [options] [script.js | script.ts | -] [arguments]

  -e, --eval CODE      run the code
  -p, --print CODE     run the code and print its value
  -c, --check          check the script's syntax without running it
  -r, --require NAME   load a CommonJS module first
  --import NAME        load an ES module first
  -C, --conditions C   add a condition for "exports" and "imports"
  --input-type TYPE    read code from -e or standard input as "module" or "commonjs"
  --env-file FILE      read environment variables from the file
  --test               find and run tests; see also --test-only, --test-name-pattern,
                       --test-reporter and --test-timeout
  -v, --version        print the version
`;

function finish(fd: number, text: string, code: number): never {
  writeText(fd, text);
  return sys.exit(code);
}

function readEnvFiles(option: string, required: boolean): void {
  for (const file of optionValues(option)) {
    try {
      loadEnvFile(file);
    } catch (error) {
      if (codeOf(error) !== "ENOENT") throw error;
      if (required) throw new UsageError(`${file}: not found`);
    }
  }
}

function applyOptions(args: string[]): void {
  try {
    parseOptions(args, process.env.NODE_OPTIONS);
    readEnvFiles("--env-file", true);
    readEnvFiles("--env-file-if-exists", false);
  } catch (error) {
    if (!(error instanceof UsageError)) throw error;
    finish(2, `node: ${error.message}\n`, BAD_USAGE);
  }
  if (hasOption("--version")) finish(1, `${process.version}\n`, 0);
  if (hasOption("--help")) finish(1, HELP, 0);
  if (hasOption("--no-warnings")) process.noProcessWarnings = true;
  if (hasOption("--no-deprecation")) process.noDeprecation = true;
  process.execArgv = options.execArgv;
  process.title = optionValue("--title") ?? process.title;
  policy.unhandledRejections = optionValue("--unhandled-rejections") ?? policy.unhandledRejections;
  Error.stackTraceLimit = Number(optionValue("--stack-trace-limit") ?? Error.stackTraceLimit);
}

export function runNode(context: ProcessContext): void {
  connect(context);
  startProcess();
  watchLifetime();
  correctStacks();
  installGlobals();
  runTask(() => {
    applyOptions(context.args.slice(1));
    if (process.env.NODE_CHANNEL_FD) require("./modules/child/channel.ts").joinParent();
    if (hasOption("--test")) require("./modules/test/command.ts").runTestCommand();
    else if (process.env.NODE_THREAD_PARENT_FD) require("./modules/worker/thread.ts").runThread(runProgram);
    else runProgram();
  });
}
