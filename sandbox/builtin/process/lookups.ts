// Finding modules asks about the same paths over and over. An answer holds until anything in the file tree changes.

import type { Boot } from "../sys/wire/mailbox.ts";

/** The calls whose answer depends on the tree alone. A caller must not change what they return. */
export const LOOKUPS = ["stat", "lstat", "realpath", "readlink"] as const;

const MAX_REMEMBERED = 20_000;
// A program may replace globals, so take this first.
const { load } = Atomics;

export function remembering<Answer>(ask: (path: string) => Answer, tree: Boot["revision"]): typeof ask {
  const known = new Map<string, { answer: Answer } | { error: unknown }>();
  let knownAt = 0;
  return (path) => {
    // Read before the call, so that a change during it counts as a later one.
    const revision = load(tree, 0);
    if (revision !== knownAt || known.size > MAX_REMEMBERED) known.clear();
    knownAt = revision;
    let outcome = known.get(path);
    if (!outcome) {
      try {
        outcome = { answer: ask(path) };
      } catch (error) {
        outcome = { error };
      }
      known.set(path, outcome);
    }
    if ("error" in outcome) throw outcome.error;
    return outcome.answer;
  };
}
