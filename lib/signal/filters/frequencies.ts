// The frequencies that a design is given. Designs work in fractions of the Nyquist frequency.

import { fail, show } from '../../core/errors.js';
import { toList, toNumber, toPositive } from '../../ops/support/arguments.js';

export interface SampleRateOptions {
  /** The sample rate, in the frequencies' unit. By default, 1 is the Nyquist frequency. @default 2 */
  fs?: number;
}

export function toNyquist(fs: unknown): number {
  return fs === undefined ? 1 : toPositive(fs, 'fs') / 2;
}

export function toFraction(value: unknown, what: string, fs: unknown): number {
  const frequency = toNumber(value, what);
  const nyquist = toNyquist(fs);
  const fraction = frequency / nyquist;
  if (fraction > 0 && fraction < 1) return fraction;
  const limit = `the Nyquist frequency, ${nyquist} ${fs === undefined ? 'without fs' : `for fs ${2 * nyquist}`}`;
  return fail('ERR_ND_VALUE', `${what} must lie between 0 and ${limit}, got ${frequency}`);
}

/** One frequency, or a list of rising ones. */
export function toCutoffs(cutoff: unknown, fs: unknown): number[] {
  const frequencies = toList(cutoff, 'cutoff', toNumber);
  const fractions = frequencies.map((frequency) => toFraction(frequency, 'cutoff', fs));
  if (fractions.length === 0 || fractions.some((each, at) => each <= fractions[at - 1])) {
    const expected = 'cutoff must have one or more frequencies, in rising order';
    fail('ERR_ND_VALUE', `${expected}, got ${show(frequencies)}`);
  }
  return fractions;
}

export type BandType = 'lowpass' | 'highpass' | 'bandpass' | 'bandstop';

export const BAND_TYPES: readonly BandType[] = ['lowpass', 'highpass', 'bandpass', 'bandstop'];

export function failCutoffCount(type: BandType, expected: string, count: number): never {
  return fail('ERR_ND_VALUE', `a ${type} filter needs ${expected}, got ${count}`);
}
