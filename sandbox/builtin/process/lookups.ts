// Finding modules and walking folders ask about the same paths over and over. An answer holds until anything in the
// file tree changes, so a caller must not alter it.

import type { Boot } from "../sys/wire/mailbox.ts";
import type { Stat, Syscalls } from "./syscalls.ts";

const MAX_REMEMBERED = 20_000;
const TYPE_MASK = 0o170000;
const SYMLINK = 0o120000;
// A program may replace globals, so take this first.
const { load } = Atomics;

type Lookup = "stat" | "lstat" | "realpath" | "readlink" | "readdir";

export function rememberLookups(sync: Syscalls, tree: Boot["revision"]): Syscalls {
  const known = new Map<string, { answer: unknown } | { error: unknown }>();
  let knownAt = 0;

  /** Comes before a call, so that a change during the call counts as a later one. */
  function forgetIfChanged(): void {
    const revision = load(tree, 0);
    if (revision !== knownAt || known.size > MAX_REMEMBERED) known.clear();
    knownAt = revision;
  }

  const remembering =
    <Answer>(name: Lookup, ask: (path: string) => Answer) =>
    (path: string): Answer => {
      forgetIfChanged();
      let outcome = known.get(`${name} ${path}`);
      if (!outcome) {
        try {
          outcome = { answer: ask(path) };
        } catch (error) {
          outcome = { error };
        }
        known.set(`${name} ${path}`, outcome);
      }
      if ("error" in outcome) throw outcome.error;
      return outcome.answer as Answer;
    };

  function learn(path: string, answer: Stat): void {
    known.set(`lstat ${path}`, { answer });
    if ((answer.mode & TYPE_MASK) !== SYMLINK) known.set(`stat ${path}`, { answer });
  }

  const list = remembering("readdir", (path) => {
    const entries = sync.readdir(path);
    for (const entry of entries.slice(0, MAX_REMEMBERED / 4)) learn(`${path}/${entry.name}`, entry);
    return entries;
  });

  return {
    ...sync,
    stat: remembering("stat", sync.stat),
    lstat: remembering("lstat", sync.lstat),
    realpath: remembering("realpath", sync.realpath),
    readlink: remembering("readlink", sync.readlink),
    readdir: (path) => [...list(path)],
  };
}
