/** Arrays as text, laid out as NumPy does. */

import { fail, show } from '../../../core/errors.js';
import { type ArrayLike, type NDArray, own } from '../../../core/ndarray.js';
import { op } from '../../../runtime/op.js';
import { asarray } from '../../creation/from-values.js';
import { readOptions } from '../../support/arguments.js';
import { formatScalar } from './elements.js';
import { type PrintOptions, type PrintSettings, printSettings } from './options.js';
import { GAP, isSummarised, shownOf } from './summary.js';

const LONGEST_SEPARATOR = 20;

/**
 * The values alone, as NumPy's `str` gives them.
 *
 * @example
 * formatValues(nd.array([[1, 2], [3, 4]])); // '[[1. 2.]\n [3. 4.]]'
 */
export function formatValues(x: NDArray): string {
  if (own(x).shape.length === 0) return formatScalar(x.item(), x.dtype);
  return formatNested(x, ' ', 0, printSettings());
}

/**
 * The values, with the dtype and shape where the values do not show them, as NumPy's `repr` does.
 *
 * @example
 * formatArray(nd.array([1, 2], { dtype: 'float32' })); // 'array([1., 2.], dtype=float32)'
 */
export function formatArray(x: NDArray): string {
  const settings = printSettings();
  const prefix = 'array(';
  const linewidth = settings.linewidth - ')'.length;
  const body = prefix + formatNested(x, ', ', prefix.length, { ...settings, linewidth });
  const isEmpty = x.size === 0;
  const notes: string[] = [];
  if (isEmpty || isSummarised(x, settings)) notes.push(`shape=[${x.shape.join(', ')}]`);
  if (isEmpty || (x.dtype !== 'float64' && x.dtype !== 'bool')) notes.push(`dtype=${x.dtype}`);
  if (notes.length === 0) return `${body})`;

  const suffix = `${notes.join(', ')})`;
  const lastLine = body.slice(body.lastIndexOf('\n') + 1);
  const fits = `${lastLine}, ${suffix}`.length <= settings.linewidth;
  return `${body},${fits ? ' ' : `\n${' '.repeat(prefix.length)}`}${suffix}`;
}

export interface Array2stringOptions extends Omit<PrintOptions, 'linewidth' | 'suppress'> {
  /** The print option `linewidth`. @default Its present value */
  maxLineWidth?: number;
  /** The print option `suppress`. @default Its present value */
  suppressSmall?: boolean;
  /** What stands between elements: up to 20 characters. @default ' ' */
  separator?: string;
}

/**
 * The values as text, with print options for this call alone. Those left out are as
 * `setPrintOptions` set them.
 * @example nd.array2string([1 / 3, 2], { precision: 2, floatmode: 'fixed' }) // => '[0.33 2.00]'
 * nd.array2string([1n, 2n], { separator: ', ' }) // => '[1, 2]'
 */
export const array2string = op(
  'array2string',
  (x: ArrayLike, options?: Array2stringOptions): string => {
    const {
      separator = ' ',
      maxLineWidth: linewidth,
      suppressSmall: suppress,
      ...others
    } = readOptions(options, [
      'precision',
      'threshold',
      'edgeitems',
      'maxLineWidth',
      'suppressSmall',
      'sign',
      'floatmode',
      'separator',
    ]);
    if (typeof separator !== 'string' || separator.length > LONGEST_SEPARATOR) {
      const expected = `a string of up to ${LONGEST_SEPARATOR} characters`;
      fail('ERR_ND_ARGUMENT', `separator must be ${expected}, got ${show(separator)}`);
    }
    const settings = printSettings({ ...others, linewidth, suppress });
    return formatNested(asarray(x), separator, 0, settings);
  },
);

/** The bracketed values, for a first line that starts at column `margin`. */
function formatNested(
  x: NDArray,
  separator: string,
  margin: number,
  settings: PrintSettings,
): string {
  if (x.size === 0) return '[]';
  const { axes, nextWord } = shownOf(x, settings);
  // A lone bool has no neighbour to align with.
  if (axes.length === 0) return x.dtype === 'bool' ? nextWord().trimStart() : nextWord();

  const formatAxis = (axis: number): string => {
    const indent = ' '.repeat(margin + axis + 1);
    const axesBelow = axes.length - axis - 1;
    const entries = axes[axis].map((index) => {
      if (index === GAP) return '...';
      return axesBelow === 0 ? nextWord() : formatAxis(axis + 1);
    });
    if (axesBelow > 0) {
      return `[${entries.join(separator.trimEnd() + '\n'.repeat(axesBelow) + indent)}]`;
    }
    // A row leaves room for the closing bracket of every axis, or for the last separator.
    const reserved = axes.length - 1 + Math.max(separator.trimEnd().length, 1);
    return `[${wrapRow(entries, separator, indent, settings.linewidth - reserved)}]`;
  };
  return formatAxis(0);
}

function wrapRow(words: string[], separator: string, indent: string, width: number): string {
  const lines: string[] = [];
  let line = '';
  for (const [i, word] of words.entries()) {
    if (line !== '' && indent.length + line.length + word.length > width) {
      lines.push(line.trimEnd());
      line = '';
    }
    line += i < words.length - 1 ? word + separator : word;
  }
  return [...lines, line].join(`\n${indent}`);
}
