// Finds what separates the cells of a file.

import { show } from '../../core/errors.js';
import { failAt } from './cells.js';
import type { Row } from './rows.js';
import type { Hints, Sample } from './sample.js';

const DELIMITERS = ['\t', ';', '|', ','];
const GROUPED_BY_SPACES = /^[+-]?[1-9]\d{0,2}(?: \d{3})+(?:[.,]\d+)?$/;

/** Whether the row may be one number, split at its decimal comma. */
export function isSplitFraction({ cells }: Row): boolean {
  return cells.length <= 2 && /^-?\d+(,\d+)?$/.test(cells.join(',').trim());
}

/** The right delimiter leaves the most text in numbers: `1,5;2,5` has more under `;` than `,`. */
function lengthInNumbers({ rows }: Sample): number {
  return rows
    .flatMap(({ cells, kinds }) => cells.filter((_, column) => kinds[column] === 'number'))
    .join('').length;
}

/** Whether tabs only align the numbers, as spaces do, so that each tab does not end a cell. */
function areTabsBlanks(byTabs: Sample, byBlanks: () => Sample, hints: Hints): boolean {
  // A cell such as `555 0100` is text that the user may be leaving out by its index.
  const mayJoinNumbers = (cell: string): boolean =>
    typeof hints.columns?.[0] !== 'number' &&
    /\S +\S/.test(cell) &&
    !GROUPED_BY_SPACES.test(cell.trim());
  const suspects = byTabs.rows.filter(
    ({ cells }) => cells.length !== byTabs.width || cells.some(mayJoinNumbers),
  );
  if (suspects.length === 0) return false;
  const { rows, width } = byBlanks();
  const linesOfNumbers = new Set(rows.filter((row) => !row.hasText).map((row) => row.line));
  return (
    rows.every((row) => row.cells.length === width) &&
    suspects.some((row) => linesOfNumbers.has(row.line))
  );
}

/** Whether blanks separate columns, and not just the words above a single column. */
function hasColumns({ rows, width, body }: Sample): boolean {
  const single = rows.filter((row) => row.cells.length === 1 && !row.hasText);
  const wide = body.length || rows.filter((row) => !row.hasText).length - single.length;
  return width > 1 && wide > single.length;
}

export function findDelimiter(
  text: string,
  splitBy: (delimiter: string) => Sample,
  hints: Hints,
): string {
  const [best] = DELIMITERS.filter((delimiter) => text.includes(delimiter))
    .map(splitBy)
    .filter(({ width }) => width > 1)
    .sort((a, b) => lengthInNumbers(b) - lengthInNumbers(a));
  const mayBeBlanks = hints.thousands !== ' ';
  if (best === undefined) {
    if (mayBeBlanks && /[ \t]/.test(text) && hasColumns(splitBy(' '))) return ' ';
    return hints.decimal === ',' ? ';' : ',';
  }
  if (best.delimiter === '\t' && mayBeBlanks && areTabsBlanks(best, () => splitBy(' '), hints))
    return ' ';
  const isOneColumn =
    best.delimiter === ',' && hints.decimal === ',' && best.rows.slice(1).every(isSplitFraction);
  return isOneColumn ? ';' : best.delimiter;
}

/** `1,05` and `1 050` are likelier one number than two columns, which seldom start with a zero. */
export function checkNoNumberIsSplit({ body, delimiter }: Sample, hasHeader: boolean): void {
  const padded = body.find((row) => /^0\d/.test(row.cells[1]));
  if (padded === undefined) return;
  const failPadded = (detail: string): never =>
    failAt(padded.line, 1, `${show(padded.cells[1].trim())} may be a column or ${detail}`);
  if (delimiter === ',' && !hasHeader && body.every(isSplitFraction))
    failPadded('follow a decimal comma; set delimiter or decimal');
  if (
    delimiter === ' ' &&
    body.every(({ cells }) => GROUPED_BY_SPACES.test(cells.join(' ').trim()))
  )
    failPadded('a group of digits; set delimiter or thousands');
}
