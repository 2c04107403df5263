// From the `columns` option to the indices of the columns to read.

import { fail, show } from '../../core/errors.js';
import { range, wrapIndex } from '../../core/shape.js';
import { toInteger, toList } from '../../ops/support/arguments.js';
import { failAt } from './cells.js';
import type { Layout } from './layout.js';

export function toColumns(columns: unknown): (string | number)[] | undefined {
  if (columns === undefined) return undefined;
  if (!Array.isArray(columns))
    fail('ERR_ND_ARGUMENT', `columns must be a list, got ${show(columns)}`);
  return toList(columns, 'columns', (column) =>
    typeof column === 'string' ? column : toInteger(column, 'a column'),
  );
}

const loosely = (name: string): string =>
  name
    .trim()
    .normalize()
    .toLowerCase()
    .replace(/[\s_]+/g, ' ');

/** Ever looser ways to compare names. The last ignores the mark of a header that is a comment. */
const SPELLINGS = [
  (name: string): string => name,
  loosely,
  (name: string): string => loosely(name.replace(/^\s*#/, '')),
];
const SEVERAL = -1;

function indexBy(keys: readonly string[]): Map<string, number> {
  const indices = new Map<string, number>();
  for (const [index, key] of keys.entries()) indices.set(key, indices.has(key) ? SEVERAL : index);
  return indices;
}

function nameFinder(names: readonly string[]): (name: string) => number {
  const indices: Map<string, number>[] = [];
  return (name) => {
    let found: number | undefined;
    for (const [at, spell] of SPELLINGS.entries()) {
      indices[at] ??= indexBy(names.map(spell));
      found = indices[at].get(spell(name));
      if (found !== undefined) break;
    }
    if (found !== undefined && found !== SEVERAL) return found;
    const fault = found === undefined ? 'no column is' : 'several columns are';
    return fail(
      'ERR_ND_VALUE',
      `${fault} named ${show(name)}; the header has ${show(names)}. Set skipRows if that is not the header, or give columns as indices`,
    );
  };
}

export function chooseColumns(
  wanted: readonly (string | number)[] | undefined,
  { width, names = [], unused, headerLine }: Layout,
): number[] {
  const indices = typeof wanted?.[0] === 'number' ? new Set(wanted) : undefined;
  const garbled = names.findIndex(
    (name, column) => name.includes('\uFFFD') && (indices?.has(column) ?? true),
  );
  if (garbled >= 0) {
    failAt(
      headerLine,
      garbled,
      `${show(names[garbled])} is not valid in this encoding; set encoding, such as 'windows-1252'`,
    );
  }
  if (wanted === undefined) return range(width).filter((column) => !unused.has(column));
  const indexOf = nameFinder(names);
  return wanted.map((column) =>
    typeof column === 'string' ? indexOf(column) : wrapIndex(column, width),
  );
}
