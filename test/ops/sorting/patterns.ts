import { randomInts } from '../../support';

/** Inputs that send a quicksort down different paths, as whole numbers below 2^24 in size. */
export const PATTERNS: Record<string, (count: number) => Float64Array> = {
  random: (count) => Float64Array.from(randomInts(count, 2 ** 24, count)).map((v) => v - 2 ** 23),
  fewValues: (count) => Float64Array.from(randomInts(count, 3, count)),
  mostlyLargest: (count) => Float64Array.from(randomInts(count, 400, 1)).map((v) => (v ? 9 : -1)),
  constant: (count) => new Float64Array(count),
  ascending: (count) => new Float64Array(count).map((_, i) => i),
  descending: (count) => new Float64Array(count).map((_, i) => -1 - i),
  descendingInPairs: (count) => new Float64Array(count).map((_, i) => -1 - (i >> 1)),
  ascendingButLast: (count) => new Float64Array(count).map((_, i) => (i + 1) % count),
};
