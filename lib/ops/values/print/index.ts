/** Arrays as text, laid out as NumPy does. Only the elements that are shown are read. */

import type { Scalar } from '../../../../types/dtype.js';
import { type NDArray, own } from '../../../core/ndarray.js';
import { formatElements, formatScalar } from './elements.js';

const LINE_WIDTH = 75;
/** Arrays with more elements than this are summarised. */
const SUMMARY_THRESHOLD = 1000;
/** A summary keeps this many entries at each end of an axis. */
const EDGE_ITEMS = 3;
/** Many short axes defeat that rule, so a summary is also cut down to this many elements. */
const MAX_SHOWN = 10_000;

/** Stands for the entries of an axis that a summary leaves out. */
const GAP = -1;

/**
 * The values alone, as NumPy's `str` gives them.
 *
 * @example
 * formatValues(nd.array([[1, 2], [3, 4]])); // '[[1. 2.]\n [3. 4.]]'
 */
export function formatValues(x: NDArray): string {
  if (own(x).shape.length === 0) return formatScalar(x.item(), x.dtype);
  return formatNested(x, '', 0, LINE_WIDTH);
}

/**
 * The values, with the dtype and shape where the values do not show them, as NumPy's `repr` does.
 *
 * @example
 * formatArray(nd.array([1, 2], { dtype: 'float32' })); // 'array([1., 2.], dtype=float32)'
 */
export function formatArray(x: NDArray): string {
  const prefix = 'array(';
  const body = prefix + formatNested(x, ',', prefix.length, LINE_WIDTH - ')'.length);
  const isEmpty = x.size === 0;
  const notes: string[] = [];
  if (isEmpty || x.size > SUMMARY_THRESHOLD) notes.push(`shape=[${x.shape.join(', ')}]`);
  if (isEmpty || (x.dtype !== 'float64' && x.dtype !== 'bool')) notes.push(`dtype=${x.dtype}`);
  if (notes.length === 0) return `${body})`;

  const suffix = `${notes.join(', ')})`;
  const lastLine = body.slice(body.lastIndexOf('\n') + 1);
  const fits = `${lastLine}, ${suffix}`.length <= LINE_WIDTH;
  return `${body},${fits ? ' ' : `\n${' '.repeat(prefix.length)}`}${suffix}`;
}

/** The bracketed values, for a first line that starts at column `margin`. */
function formatNested(x: NDArray, comma: string, margin: number, width: number): string {
  if (x.size === 0) return '[]';
  const axes = shownIndices(x.shape, x.size);
  const words = formatElements(readShown(x, axes), x.dtype).values();
  const nextWord = (): string => words.next().value as string;
  if (axes.length === 0) return nextWord().trimStart();

  const formatAxis = (axis: number): string => {
    const indent = ' '.repeat(margin + axis + 1);
    const axesBelow = axes.length - axis - 1;
    const entries = (axes[axis] as number[]).map((index) => {
      if (index === GAP) return '...';
      return axesBelow === 0 ? nextWord() : formatAxis(axis + 1);
    });
    // A row leaves room for the closing bracket of every axis.
    if (axesBelow === 0) return `[${wrapRow(entries, comma, indent, width - axes.length)}]`;
    return `[${entries.join(comma + '\n'.repeat(axesBelow) + indent)}]`;
  };
  return formatAxis(0);
}

function wrapRow(words: readonly string[], comma: string, indent: string, width: number): string {
  const lines: string[] = [];
  let line = '';
  for (const [i, word] of words.entries()) {
    if (line !== '' && indent.length + line.length + word.length > width) {
      lines.push(line.trimEnd());
      line = '';
    }
    line += i < words.length - 1 ? `${word}${comma} ` : word;
  }
  return [...lines, line].join(`\n${indent}`);
}

/** For each axis, the indices to show, with `GAP` where some are left out. */
function shownIndices(shape: readonly number[], size: number): number[][] {
  const range = (start: number, length: number): number[] =>
    Array.from({ length }, (_, i) => start + i);
  if (size <= SUMMARY_THRESHOLD) return shape.map((length) => range(0, length));

  // Inner axes are served first. Once the budget is spent, outer ones show one entry.
  const axes: number[][] = [];
  let shown = 1;
  for (const length of [...shape].reverse()) {
    const count = Math.min(length, 2 * EDGE_ITEMS);
    shown *= count;
    if (shown > MAX_SHOWN && length > 1) axes.unshift([0, GAP]);
    else if (count === length) axes.unshift(range(0, length));
    else axes.unshift([...range(0, EDGE_ITEMS), GAP, ...range(length - EDGE_ITEMS, EDGE_ITEMS)]);
  }
  return axes;
}

/** The elements at the shown indices, in C order. */
function readShown(x: NDArray, axes: readonly number[][]): Scalar[] {
  const values: Scalar[] = [];
  const visit = (position: number[]): void => {
    const indices = axes[position.length];
    if (indices === undefined) values.push(x.item(...position));
    else for (const index of indices) if (index !== GAP) visit([...position, index]);
  };
  visit([]);
  return values;
}
