import { fail } from '../../../core/errors.js';
import { op } from '../../../runtime/op.js';
import { readOptions, toBoolean, toChoice, toCount, toInteger } from '../../support/arguments.js';

export interface PrintOptions {
  /** The most digits after the point, up to 50. @default Its present value, at first `8` */
  precision?: number;
  /** An array with more elements is summarised. One with over a million always is. @default Its present value, at first `1000` */
  threshold?: number;
  /** How many entries a summary keeps at each end of an axis. @default Its present value, at first `3` */
  edgeitems?: number;
  /** The column at which a row wraps. @default Its present value, at first `75` */
  linewidth?: number;
  /** Whether small numbers never cause scientific notation, and so may show as 0. @default Its present value, at first `false` */
  suppress?: boolean;
  /** What stands before a number that is not negative: nothing, a plus or a space. @default Its present value, at first `'-'` */
  sign?: '-' | '+' | ' ';
  /**
   * How many digits a float gets: those that identify it, up to `precision` (`'maxprec'`), as many
   * as the longest of those (`'maxprecEqual'`), exactly `precision` (`'fixed'`), or all that it
   * needs (`'unique'`). @default Its present value, at first `'maxprec'`
   */
  floatmode?: 'maxprec' | 'maxprecEqual' | 'fixed' | 'unique';
}

export type PrintSettings = Readonly<Required<PrintOptions>>;

const MAX_PRECISION = 50;
const FLOAT_MODES = ['maxprec', 'maxprecEqual', 'fixed', 'unique'] as const;

let current: PrintSettings = {
  precision: 8,
  threshold: 1000,
  edgeitems: 3,
  linewidth: 75,
  suppress: false,
  sign: '-',
  floatmode: 'maxprec',
};

const toLimit = (value: unknown, what: string): number =>
  value === Infinity ? value : toCount(value, what);

/** The settings in force, with `changes` made to a copy of them. */
export function printSettings(changes: PrintOptions = {}): PrintSettings {
  const given = Object.entries(changes).filter(([, value]) => value !== undefined);
  const wanted: PrintSettings = { ...current, ...Object.fromEntries(given) };
  const precision = toInteger(wanted.precision, 'precision');
  if (precision < 0 || precision > MAX_PRECISION) {
    fail('ERR_ND_VALUE', `precision must be from 0 to ${MAX_PRECISION}, got ${precision}`);
  }
  const edgeitems = toInteger(wanted.edgeitems, 'edgeitems');
  if (edgeitems < 1) fail('ERR_ND_VALUE', `edgeitems must be at least 1, got ${edgeitems}`);
  return {
    precision,
    threshold: toLimit(wanted.threshold, 'threshold'),
    edgeitems,
    linewidth: toLimit(wanted.linewidth, 'the line width'),
    suppress: toBoolean(wanted.suppress, 'suppress', false),
    sign: toChoice(wanted.sign, 'sign', ['-', '+', ' ']),
    floatmode: toChoice(wanted.floatmode, 'floatmode', FLOAT_MODES),
  };
}

/**
 * Changes how arrays print in this thread, as text and as a notebook's table. An option that is left out keeps its value.
 * @example
 * const before = nd.getPrintOptions();
 * nd.setPrintOptions({ precision: 2, suppress: true });
 * String(nd.array([Math.PI, 1e-9])) // => '[3.14 0.  ]'
 * nd.setPrintOptions(before);
 */
export const setPrintOptions = op('setPrintOptions', (options: PrintOptions): void => {
  current = printSettings(readOptions(options, Object.keys(current) as (keyof PrintOptions)[]));
});

/**
 * A copy of the options that `setPrintOptions` sets.
 * @example nd.getPrintOptions().precision // => 8
 */
export const getPrintOptions = op(
  'getPrintOptions',
  (): Required<PrintOptions> => ({ ...current }),
);
