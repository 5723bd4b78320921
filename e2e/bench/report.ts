export const median = (values: number[]) => values.toSorted((a, b) => a - b)[values.length >> 1];

export async function sample(rounds: number, time: () => number | Promise<number>) {
  const times = [];
  for (let round = 0; round < rounds; round++) times.push(await time());
  return median(times);
}

const figure = (value: number, unit: string) => `${Number(value.toPrecision(3))} ${unit}`.trim().padStart(10);

/** Prints one figure beside its target. A miss is reported, and fails nothing. */
export function report(measure: string, value: number, target: number, unit: string) {
  const verdict = value <= target ? "met" : "MISSED";
  console.log(`${measure.padEnd(58)}${figure(value, unit)}   target${figure(target, unit)}   ${verdict}`);
}

/** Prints a figure that has no target, such as what bounds the row above. */
export function note(measure: string, value: number, unit: string) {
  console.log(`${measure.padEnd(58)}${figure(value, unit)}`);
}
