// What a row of the sample looks like: names, data, a caption, or something that may be either.

import { show } from '../../core/errors.js';
import { isEmpty } from './cells.js';
import type { Hints, Sample, SampleRow } from './sample.js';

/** The first cell does not count, since many a header leaves it empty. */
export function filledCells({ cells }: SampleRow): number {
  return cells.slice(1).filter((cell) => !isEmpty(cell)).length;
}

/** Whether the row ends in years that count up, or with `mayStartAtZero`, in pandas' 0, 1, 2. */
export function countsUp({ cells, kinds }: SampleRow, mayStartAtZero: boolean): boolean {
  const lead = kinds[0] === 'number' ? 0 : 1;
  const start = Number(cells[lead]);
  return (
    cells.length > 1 &&
    ((start >= 1900 && start <= 2100) || (start === 0 && mayStartAtZero)) &&
    cells.slice(lead).every((cell, index) => cell.trim() === `${start + index}`)
  );
}

export function isNames(row: SampleRow, sample: Sample): boolean {
  const isUnlikeData = row.cells.length !== sample.width || sample.textAboveNumbers(row) >= 0;
  const hasValue = row.hasNumber || row.cells.some((_, column) => sample.isLikeBelow(row, column));
  if (row.hasText && isUnlikeData && !hasValue) return true;
  const isAtTop = row === sample.rows[0] && !sample.hasCommentAbove(row);
  return (isAtTop || isUnlikeData) && sample.isQuotedAsNames(row);
}

function isPlainData(row: SampleRow, sample: Sample): boolean {
  const fits = row.cells.length === sample.width && sample.textAboveNumbers(row) < 0;
  return fits && (row.hasNumber || !row.hasText) && !isNames(row, sample);
}

/** Where rows start with text, a comment such as `# seed, 42` is among the rows. */
export function mayBeComment({ cells, kinds, hasNumber }: SampleRow): boolean {
  return kinds[0] === 'text' && cells[0].startsWith(hasNumber ? '# ' : '#');
}

/** Whether the row is one text cell above a fuller row. */
export function isCaption(
  row: SampleRow,
  next: SampleRow | undefined,
  sample: Sample,
): next is SampleRow {
  const isAlone = row.kinds[0] === 'text' && filledCells(row) === 0 && !sample.isLikeBelow(row, 0);
  const isSaved = row.cells.length === sample.width && sample.isQuotedAsNames(row);
  return isAlone && !isSaved && next !== undefined && filledCells(next) > 0;
}

/** A cell that suggests that the row is a header, such as `country,2019,2020`, and how it does. */
export function doubtAbout(
  row: SampleRow | undefined,
  sample: Sample,
): [number, string] | undefined {
  if (row?.cells.length !== sample.width) return undefined;
  const text = sample.textAboveNumbers(row);
  const number = row.kinds.indexOf('number');
  if (text >= 0 && number >= 0)
    return [number, `is a number and ${show(row.cells[text].trim())} is not`];
  if (text >= 0) return [text, 'is text above numbers'];
  const rest = sample.body.filter(({ line }) => line > row.line);
  const label = row.cells.findIndex(
    (cell, column) =>
      row.kinds[column] === 'text' &&
      !/^\d/.test(cell) &&
      !sample.isLikeBelow(row, column) &&
      !rest.some(({ cells }) => cells[column] === cell),
  );
  if (label >= 0) return [label, 'is text'];
  const hasIndex = isEmpty(row.cells[0]);
  const hasFractions = rest.some(({ cells }) => cells.some((cell) => /[.,]/.test(cell)));
  const mayBePandas = hasIndex || (hasFractions && sample.delimiter !== ' ');
  const isCount = (hasIndex || row.kinds[0] === 'number') && countsUp(row, mayBePandas);
  return isCount ? [hasIndex ? 1 : 0, 'starts a count'] : undefined;
}

/** Whether the row holds a name that the `columns` option asks for, which settles that it is names. */
export function isAskedFor({ cells }: SampleRow, { columns }: Hints): boolean {
  const name = columns?.find((column) => typeof column === 'string');
  return cells.some((cell) => cell.trim() === name);
}

/** The line of the first row that can only be data. */
export function firstDataLine(sample: Sample): number {
  return (
    sample.rows.find((row) => !mayBeComment(row) && isPlainData(row, sample))?.line ?? Infinity
  );
}
