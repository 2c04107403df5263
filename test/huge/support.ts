import { constants } from 'node:buffer';
import { setFlagsFromString } from 'node:v8';
import { runInNewContext } from 'node:vm';
import * as nd from 'stridewise';

export const FAR = 2 ** 31;
export const COLUMNS = 2 ** 20;
export const ROWS = FAR / COLUMNS + 1;
export const SIZE = ROWS * COLUMNS;

/** A prime, so that an index cut to 31 bits finds another value. */
export const PERIOD = 251;

const isWanted = process.env.STRIDEWISE_HUGE === '1';
const TIMEOUT = 900_000;

function collectGarbage(): void {
  setFlagsFromString('--expose-gc');
  const gc = runInNewContext('gc');
  // The second waits for the first to free its buffers.
  gc();
  gc();
}

function testIf(condition: boolean) {
  return (name: string, body: () => unknown): void => {
    const run = async () => {
      collectGarbage();
      await body();
    };
    (condition ? test : test.skip)(name, run, TIMEOUT);
  };
}

export const hugeTest = testIf(isWanted);

/** For arrays above 4 GiB, which need Node 22. */
export const hugerTest = testIf(isWanted && constants.MAX_LENGTH > 2 ** 32);

let cached: nd.NDArray<'uint8'> | undefined;

/** Read-only, with `index % PERIOD` at each index. */
export function ramp(): nd.NDArray<'uint8'> {
  const period = Uint8Array.from({ length: PERIOD }, (_, index) => index);
  cached ??= nd.broadcastTo(nd.asarray(Buffer.allocUnsafeSlow(SIZE).fill(period)), [SIZE]);
  return cached;
}

export const matrix = (): nd.NDArray<'uint8'> => ramp().reshape([ROWS, COLUMNS]);

/** How often `value` occurs among the first `length` elements of the ramp. */
export const countOf = (value: number, length = SIZE): number =>
  Math.ceil((length - value) / PERIOD);

/** The sum of `term` over the first `length` elements of the ramp. */
export function totalOf(term: (value: number) => number, length = SIZE): number {
  let total = 0;
  for (let value = 0; value < PERIOD; value++) total += term(value) * countOf(value, length);
  return total;
}

/** Both ends, either side of 2^31, and a spread between. */
function probesOf(size: number): number[] {
  const runs = [0, FAR - 150, size - 300].flatMap((start) =>
    Array.from({ length: 300 }, (_, step) => start + step),
  );
  const spread = Array.from({ length: 2000 }, (_, step) => Math.floor((step * size) / 2000.1));
  return [...runs, ...spread].filter((index) => index >= 0 && index < size);
}

/** Checks the size, and thousands of elements by their place in C order. */
export function expectElements(
  x: nd.NDArray,
  size: number,
  expected: (index: number) => number | boolean,
  tolerance = 0,
): void {
  expect(x.size).toBe(size);
  const wrong = probesOf(size)
    .map((index) => [index, Number(x.item(index)), Number(expected(index))])
    .filter(([, actual, wanted]) => !(Math.abs(actual - wanted) <= tolerance));
  expect(wrong.slice(0, 5)).toEqual([]);
  x.dispose();
}
