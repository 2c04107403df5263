/** Elements as text: NumPy's notation and alignment, with JavaScript's names for special values. */

import type { Complex, Scalar } from '../../../../types/dtype.js';
import {
  type Decimal,
  decimalExponent,
  FLOAT_FORMATS,
  type FloatFormat,
  roundedDigits,
  roundTo,
  shortestDigits,
} from './digits.js';
import type { PrintSettings } from './options.js';

/** Non-zero magnitudes below this print in scientific notation. */
const SMALLEST_POSITIONAL = 1e-4;
/** So do arrays whose magnitudes span more than this factor. */
const WIDEST_POSITIONAL_RANGE = 1000;

const FORMAT_OF_DTYPE: Readonly<Record<string, FloatFormat | undefined>> = {
  ...FLOAT_FORMATS,
  complex64: FLOAT_FORMATS.float32,
  complex128: FLOAT_FORMATS.float64,
};

/** The elements of one array as words of equal width, aligned on the decimal point. */
export function formatElements(
  values: readonly Scalar[],
  dtype: string,
  settings: PrintSettings,
): string[] {
  if (dtype === 'bool') return values.map((value) => String(value).padStart('false'.length));
  const format = FORMAT_OF_DTYPE[dtype];
  if (format === undefined) {
    const integers = values as readonly (number | bigint)[];
    const plus = plusFor(integers, settings.sign);
    return aligned(integers.map((value) => (value < 0 ? '' : plus) + value));
  }
  if (!dtype.startsWith('complex')) {
    return formatFloats(values as readonly number[], format, settings);
  }
  const part = (key: keyof Complex, sign: PrintSettings['sign']): string[] =>
    formatFloats(
      (values as readonly Complex[]).map((value) => value[key]),
      format,
      { ...settings, sign },
    );
  const imaginary = part('im', '+').map((word) => word.replace(/ *$/, 'j$&'));
  return part('re', settings.sign).map((real, i) => real + imaginary[i]);
}

/** One element with every digit it needs, as NumPy prints a scalar. */
export function formatScalar(value: Scalar, dtype: string): string {
  const format = FORMAT_OF_DTYPE[dtype];
  if (format === undefined) return String(value);
  if (typeof value === 'number') return formatFloat(value, format, '', '.0');
  const { re, im } = value as Complex;
  if (Object.is(re, 0)) return `${formatFloat(im, format, '', '')}j`;
  return `(${formatFloat(re, format, '', '')}${formatFloat(im, format, '+', '')}j)`;
}

function formatFloat(
  value: number,
  format: FloatFormat,
  plus: string,
  wholeSuffix: string,
): string {
  const sign = signOf(value, plus);
  const magnitude = Math.abs(value);
  if (!Number.isFinite(value)) return sign + magnitude;
  if (value === 0 || (magnitude >= SMALLEST_POSITIONAL && magnitude < format.scalarCutoff)) {
    const { whole, fraction } = shortestPositional(magnitude, format, Infinity);
    return sign + whole + (fraction === '' ? wholeSuffix : `.${fraction}`);
  }
  const { digits, exponent } = shortestDigits(magnitude, format);
  return sign + digits.replace(/^(.)(?=.)/, '$1.') + exponentText(exponent, 2);
}

/** A magnitude split at its decimal point. */
interface Split {
  readonly whole: string;
  readonly fraction: string;
}

function formatFloats(
  values: readonly number[],
  format: FloatFormat,
  settings: PrintSettings,
): string[] {
  const magnitudes = values.filter(Number.isFinite).map(Math.abs);
  const splitAll = needsScientific(magnitudes, format, settings.suppress) ? scientific : positional;
  const splits = splitAll(magnitudes, format, settings);
  const fractionWidth = widest(splits.map((split) => split.fraction));
  const plus = plusFor(values, settings.sign);
  let next = 0;
  return aligned(
    values.map((value) => {
      if (!Number.isFinite(value)) return signOf(value, plus) + Math.abs(value);
      const { whole, fraction } = splits[next++] as Split;
      return `${signOf(value, plus)}${whole}.${fraction.padEnd(fractionWidth)}`;
    }),
  );
}

function needsScientific(
  magnitudes: readonly number[],
  format: FloatFormat,
  suppress: boolean,
): boolean {
  const nonZero = magnitudes.filter((magnitude) => magnitude !== 0);
  if (nonZero.length === 0) return false;
  const largest = nonZero.reduce((a, b) => Math.max(a, b));
  const smallest = nonZero.reduce((a, b) => Math.min(a, b));
  const hasSmall =
    smallest < roundTo(SMALLEST_POSITIONAL, format) ||
    roundTo(largest / smallest, format) > WIDEST_POSITIONAL_RANGE;
  return largest >= format.arrayCutoff || (hasSmall && !suppress);
}

function positional(
  magnitudes: readonly number[],
  format: FloatFormat,
  { floatmode, precision }: PrintSettings,
): Split[] {
  const exactly = (places: number): Split[] =>
    magnitudes.map((magnitude) => {
      const count = decimalExponent(magnitude) + 1 + places;
      const { whole, fraction } = splitAtPoint(roundedDigits(magnitude, count));
      return { whole, fraction: fraction.padEnd(places, '0') };
    });
  if (floatmode === 'fixed') return exactly(precision);
  const most = floatmode === 'unique' ? Infinity : precision;
  const shortest = magnitudes.map((magnitude) => shortestPositional(magnitude, format, most));
  if (floatmode !== 'maxprecEqual') return shortest;
  return exactly(widest(shortest.map((split) => split.fraction)));
}

function shortestPositional(magnitude: number, format: FloatFormat, places: number): Split {
  // Digits before the point are always exact: bfloat16's 992 must not read as 990.
  const wholeDigits = decimalExponent(magnitude) + 1;
  return splitAtPoint(
    shortestDigits(magnitude, format, Math.max(wholeDigits, 1), wholeDigits + places),
  );
}

function splitAtPoint({ digits, exponent }: Decimal): Split {
  if (exponent < 0) return { whole: '0', fraction: '0'.repeat(-exponent - 1) + digits };
  return {
    whole: digits.slice(0, exponent + 1).padEnd(exponent + 1, '0'),
    fraction: digits.slice(exponent + 1),
  };
}

/** Every value gets as many digits, and as long an exponent, as the one that needs most. */
function scientific(
  magnitudes: readonly number[],
  format: FloatFormat,
  { floatmode, precision }: PrintSettings,
): Split[] {
  const isFixed = floatmode === 'fixed';
  const withDigits = (min: number, max: number): Decimal[] =>
    magnitudes.map((magnitude) =>
      isFixed ? roundedDigits(magnitude, max) : shortestDigits(magnitude, format, min, max),
    );
  const shortest = withDigits(1, floatmode === 'unique' ? Infinity : precision + 1);
  const count = isFixed ? precision + 1 : widest(shortest.map(({ digits }) => digits));
  const exponentWidth = Math.max(
    2,
    widest(shortest.map(({ exponent }) => `${Math.abs(exponent)}`)),
  );
  return withDigits(count, count).map(({ digits, exponent }) => ({
    whole: digits.charAt(0),
    fraction: digits.slice(1).padEnd(count - 1, '0') + exponentText(exponent, exponentWidth),
  }));
}

function exponentText(exponent: number, width: number): string {
  return `e${exponent < 0 ? '-' : '+'}${String(Math.abs(exponent)).padStart(width, '0')}`;
}

function isNegative(value: number | bigint): boolean {
  return value < 0 || Object.is(value, -0);
}

function signOf(value: number, plus: string): string {
  return isNegative(value) ? '-' : plus;
}

/** What stands before the values that are not negative. A minus already makes room for a sign. */
function plusFor(values: readonly (number | bigint)[], sign: PrintSettings['sign']): string {
  return sign === '-' || (sign === ' ' && values.some(isNegative)) ? '' : sign;
}

function aligned(words: readonly string[]): string[] {
  const width = widest(words);
  return words.map((word) => word.padStart(width));
}

function widest(words: readonly string[]): number {
  return words.reduce((width, word) => Math.max(width, word.length), 0);
}
