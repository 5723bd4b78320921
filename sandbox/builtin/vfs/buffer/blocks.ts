// The Uint8Arrays behind package buffer. Go knows each by its number; number 0 is Go's own memory.

export class Blocks {
  memory: WebAssembly.Memory | undefined;
  readonly #arrays: (Uint8Array | undefined)[] = [undefined];
  readonly #unused: number[] = [];

  add(array: Uint8Array): number {
    const id = this.#unused.pop() ?? this.#arrays.length;
    this.#arrays[id] = array;
    return id;
  }

  remove(id: number): void {
    this.#arrays[id] = undefined;
    this.#unused.push(id);
  }

  view(id: number, offset: number, length: number): Uint8Array {
    // Addresses past 2 GiB arrive as negative numbers.
    const start = offset >>> 0;
    if (id === 0 && this.memory) return new Uint8Array(this.memory.buffer, start, length);
    const array = this.#arrays[id];
    if (!array) throw new Error(`block ${id} was used after it was freed`);
    return array.subarray(start, start + length);
  }

  /** The `blocks` module that block_js.go imports. */
  readonly imports = {
    allocate: (length: number): number => {
      try {
        return this.add(new Uint8Array(length));
      } catch {
        return 0; // Go reports ENOMEM
      }
    },
    free: (id: number): void => {
      // An idle Worker collects no garbage, so a large block is given back at once.
      const array = this.#arrays[id];
      if (array && array.length >= 16 << 10) (array.buffer as ArrayBuffer).transfer(0);
      this.remove(id);
    },
    clear: (id: number, offset: number, length: number): void => {
      this.view(id, offset, length).fill(0);
    },
    copy: (to: number, toOffset: number, from: number, fromOffset: number, length: number): void =>
      this.view(to, toOffset, length).set(this.view(from, fromOffset, length)),
    copyToGo: (to: number, from: number, fromOffset: number, length: number): void =>
      this.view(0, to, length).set(this.view(from, fromOffset, length)),
  };
}
