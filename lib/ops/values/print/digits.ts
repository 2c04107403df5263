/** The shortest decimal digits that identify a float among the values of its own dtype. */

/** What printing needs to know about a floating-point type. */
export interface FloatFormat {
  /** Stored bits of the significand. */
  readonly fractionBits: number;
  /** The power of two of the smallest normal value. */
  readonly minExponent: number;
  /** The magnitude from which an array prints in scientific notation. */
  readonly arrayCutoff: number;
  /** The same for a lone value. */
  readonly scalarCutoff: number;
}

export const FLOAT_FORMATS = {
  float16: { fractionBits: 10, minExponent: -14, arrayCutoff: 1e3, scalarCutoff: 1e3 },
  bfloat16: { fractionBits: 7, minExponent: -126, arrayCutoff: 1e3, scalarCutoff: 1e3 },
  float32: { fractionBits: 23, minExponent: -126, arrayCutoff: 1e6, scalarCutoff: 1e6 },
  float64: { fractionBits: 52, minExponent: -1022, arrayCutoff: 1e8, scalarCutoff: 1e16 },
} as const satisfies Record<string, FloatFormat>;

/** The number `d.ddd × 10 ** exponent`, without trailing zeros in `digits`. */
export interface Decimal {
  readonly digits: string;
  readonly exponent: number;
}

const ZERO: Decimal = { digits: '0', exponent: 0 };

/** Rounds a non-negative number to the nearest value of `format`, ties to even. */
export function roundTo(value: number, format: FloatFormat): number {
  if (format === FLOAT_FORMATS.float64 || value === 0 || !Number.isFinite(value)) return value;
  let exponent = Math.floor(Math.log2(value));
  if (2 ** exponent > value) exponent--;
  // Adding this leaves a double whose last bit is worth one unit of `format`.
  const bias = 2 ** (Math.max(exponent, format.minExponent) - format.fractionBits + 52);
  return value + bias - bias;
}

/** The power of ten of the first digit of a finite, non-negative number. */
export function decimalExponent(value: number): number {
  return Number(value.toExponential(100).split('e')[1]);
}

/** The first 101 significant digits, which is as many as JavaScript gives. */
function exactDigits(value: number): string {
  return value.toExponential(100).replace('.', '').slice(0, 101);
}

/** `toPrecision` breaks ties upwards, so rounding is done by hand, with ties to even. */
function roundsUp(exact: string, count: number): boolean {
  const rest = exact.slice(count).replace(/0+$/, '');
  return rest === '5' ? Number(exact.charAt(count - 1)) % 2 === 1 : rest > '5';
}

/** `whole` is the first `count` digits of a number with this exponent, perhaps rounded up. */
function decimalOf(whole: bigint, count: number, exponent: number): Decimal {
  if (whole === 0n) return ZERO;
  const digits = String(whole);
  return { digits: digits.replace(/0+$/, ''), exponent: exponent + digits.length - count };
}

/** Rounded to `count` significant digits. A count below 1 rounds at a place before the first. */
export function roundedDigits(value: number, count: number): Decimal {
  if (count < 0) return ZERO;
  const exact = exactDigits(value);
  const whole = BigInt(exact.slice(0, count)) + (roundsUp(exact, count) ? 1n : 0n);
  return decimalOf(whole, count, decimalExponent(value));
}

/**
 * The fewest significant digits, from `min` to `max`, that read back as `value` in `format`.
 * Where `max` digits are too few, they are rounded to nearest, ties to even.
 */
export function shortestDigits(value: number, format: FloatFormat, min = 1, max = 17): Decimal {
  if (value === 0 || max < 1) return roundedDigits(value, max);
  const exact = exactDigits(value);
  const exponent = decimalExponent(value);
  for (let count = min; ; count++) {
    const readsBack = (candidate: bigint): boolean =>
      roundTo(Number(`${candidate}e${exponent - count + 1}`), format) === value;
    const below = BigInt(exact.slice(0, count));
    const belowFits = readsBack(below);
    const aboveFits = readsBack(below + 1n);
    if (!belowFits && !aboveFits && count < max) continue;

    const roundUp = belowFits === aboveFits ? roundsUp(exact, count) : aboveFits;
    return decimalOf(roundUp ? below + 1n : below, count, exponent);
  }
}
