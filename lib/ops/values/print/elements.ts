/** Elements as text: NumPy's notation and alignment, with JavaScript's names for special values. */

import type { Complex, Scalar } from '../../../../types/dtype.js';
import {
  type Decimal,
  decimalExponent,
  FLOAT_FORMATS,
  type FloatFormat,
  roundTo,
  shortestDigits,
} from './digits.js';

/** The most digits after the point that an element of an array shows. */
const PRECISION = 8;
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
export function formatElements(values: readonly Scalar[], dtype: string): string[] {
  const format = FORMAT_OF_DTYPE[dtype];
  if (format === undefined) {
    const words = values.map(String);
    const width = dtype === 'bool' ? 'false'.length : widest(words);
    return words.map((word) => word.padStart(width));
  }
  if (!dtype.startsWith('complex')) return formatFloats(values as readonly number[], format, '');
  const part = (key: keyof Complex, plus: string): string[] =>
    formatFloats(
      (values as readonly Complex[]).map((value) => value[key]),
      format,
      plus,
    );
  const imaginary = part('im', '+').map((word) => word.replace(/ *$/, 'j$&'));
  return part('re', '').map((real, i) => real + imaginary[i]);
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
    const { whole, fraction } = positional(magnitude, format, Infinity);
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

function formatFloats(values: readonly number[], format: FloatFormat, plus: string): string[] {
  const magnitudes = values.filter(Number.isFinite).map(Math.abs);
  const splits = needsScientific(magnitudes, format)
    ? scientific(magnitudes, format)
    : magnitudes.map((magnitude) => positional(magnitude, format, PRECISION));
  const fractionWidth = widest(splits.map((split) => split.fraction));
  let next = 0;
  const words = values.map((value) => {
    if (!Number.isFinite(value)) return signOf(value, plus) + Math.abs(value);
    const { whole, fraction } = splits[next++] as Split;
    return `${signOf(value, plus)}${whole}.${fraction.padEnd(fractionWidth)}`;
  });
  const width = widest(words);
  return words.map((word) => word.padStart(width));
}

function needsScientific(magnitudes: readonly number[], format: FloatFormat): boolean {
  const nonZero = magnitudes.filter((magnitude) => magnitude !== 0);
  if (nonZero.length === 0) return false;
  const largest = nonZero.reduce((a, b) => Math.max(a, b));
  const smallest = nonZero.reduce((a, b) => Math.min(a, b));
  return (
    largest >= format.arrayCutoff ||
    smallest < roundTo(SMALLEST_POSITIONAL, format) ||
    roundTo(largest / smallest, format) > WIDEST_POSITIONAL_RANGE
  );
}

function positional(magnitude: number, format: FloatFormat, precision: number): Split {
  // Digits before the point are always exact: bfloat16's 992 must not read as 990.
  const wholeDigits = decimalExponent(magnitude) + 1;
  const { digits, exponent } = shortestDigits(
    magnitude,
    format,
    Math.max(wholeDigits, 1),
    wholeDigits + precision,
  );
  if (exponent < 0) return { whole: '0', fraction: '0'.repeat(-exponent - 1) + digits };
  return {
    whole: digits.slice(0, exponent + 1).padEnd(exponent + 1, '0'),
    fraction: digits.slice(exponent + 1),
  };
}

/** Every value gets as many digits, and as long an exponent, as the one that needs most. */
function scientific(magnitudes: readonly number[], format: FloatFormat): Split[] {
  const withDigits = (min: number, max: number): Decimal[] =>
    magnitudes.map((magnitude) => shortestDigits(magnitude, format, min, max));
  const shortest = withDigits(1, PRECISION + 1);
  const count = widest(shortest.map(({ digits }) => digits));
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

function signOf(value: number, plus: string): string {
  return value < 0 || Object.is(value, -0) ? '-' : plus;
}

function widest(words: readonly string[]): number {
  return words.reduce((width, word) => Math.max(width, word.length), 0);
}
