// Finds the header. It is the first row below any titles: always with `header: true`, and otherwise
// if it holds names and no values. Every row below it is data, and a row that could be either
// throws. docs/csv.md states the rule for users.

import { show } from '../../core/errors.js';
import { failAt, isEmpty } from './cells.js';
import { namesInComment } from './comment-names.js';
import { isSplitFraction } from './delimiter.js';
import type { Hints, Sample, SampleRow } from './sample.js';

function failUnclear(row: SampleRow, column: number, doubt: string): never {
  return failAt(row.line, column, `${show(row.cells[column].trim())} ${doubt}`);
}

/** The first cell does not count, since many a header leaves it empty. */
function filledCells({ cells }: SampleRow): number {
  return cells.slice(1).filter((cell) => !isEmpty(cell)).length;
}

/** Whether the row ends in years that count up, or with `mayStartAtZero`, in pandas' 0, 1, 2. */
function countsUp({ cells, kinds }: SampleRow, mayStartAtZero: boolean): boolean {
  const lead = kinds[0] === 'number' ? 0 : 1;
  const start = Number(cells[lead]);
  return (
    cells.length > 1 &&
    ((start >= 1900 && start <= 2100) || (start === 0 && mayStartAtZero)) &&
    cells.slice(lead).every((cell, index) => cell.trim() === `${start + index}`)
  );
}

function isNames(row: SampleRow, sample: Sample): boolean {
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
function mayBeComment({ cells, kinds, hasNumber }: SampleRow): boolean {
  return kinds[0] === 'text' && cells[0].startsWith(hasNumber ? '# ' : '#');
}

/** Whether the row is one text cell above a fuller row. */
function isCaption(row: SampleRow, next: SampleRow | undefined, sample: Sample): next is SampleRow {
  const isAlone = row.kinds[0] === 'text' && filledCells(row) === 0 && !sample.isLikeBelow(row, 0);
  const isSaved = row.cells.length === sample.width && sample.isQuotedAsNames(row);
  return isAlone && !isSaved && next !== undefined && filledCells(next) > 0;
}

/** A comment can be the header only if no names follow it, and no data comes before it. */
function isBelowTitles(comment: SampleRow, names: readonly SampleRow[], sample: Sample): boolean {
  const isAbove = ({ line }: SampleRow): boolean => line < comment.line;
  const mayBeTitle = (row: SampleRow): boolean =>
    row.kinds[0] === 'text' &&
    !sample.isLikeBelow(row, 0) &&
    (!row.hasNumber || row.isSetApart || row.cells.length < sample.width);
  return names.every(isAbove) && sample.rows.filter(isAbove).every(mayBeTitle);
}

/** Throws if the row that would start the data may be a header, such as `country,2019,2020`. */
function checkIsData(row: SampleRow | undefined, sample: Sample): void {
  if (row?.cells.length !== sample.width) return;
  const rest = sample.body.filter(({ line }) => line > row.line);
  const advice = 'so the row may be a header or data; set header to true or false';
  const text = sample.textAboveNumbers(row);
  const number = row.kinds.indexOf('number');
  if (text >= 0 && number >= 0)
    failUnclear(row, number, `is a number and ${show(row.cells[text].trim())} is not, ${advice}`);
  if (text >= 0) failUnclear(row, text, `is text above numbers, ${advice}`);
  const label = row.cells.findIndex(
    (cell, column) =>
      row.kinds[column] === 'text' &&
      !/^\d/.test(cell) &&
      !rest.some(({ cells }) => cells[column] === cell),
  );
  if (label >= 0) failUnclear(row, label, `is text, ${advice}`);
  const hasIndex = isEmpty(row.cells[0]);
  const hasFractions = rest.some(({ cells }) => cells.some((cell) => /[.,]/.test(cell)));
  const mayBePandas = hasIndex || (hasFractions && sample.delimiter !== ' ');
  if ((hasIndex || row.kinds[0] === 'number') && countsUp(row, mayBePandas))
    failUnclear(row, hasIndex ? 1 : 0, `starts a count, ${advice}`);
}

export function findHeader(sample: Sample, hints: Hints): SampleRow | undefined {
  const { header, mayHaveTitle } = hints;
  const askedName = hints.columns?.find((column) => typeof column === 'string');
  const isAskedFor = ({ cells }: SampleRow): boolean =>
    cells.some((cell) => cell.trim() === askedName);

  let { rows } = sample;
  const dataLine =
    rows.find((row) => !mayBeComment(row) && isPlainData(row, sample))?.line ?? Infinity;
  const names = rows.filter((row) => row.line < dataLine && isNames(row, sample));
  const { row: comment, isGuess } = namesInComment(sample, dataLine, hints) ?? {};
  if (comment && isBelowTitles(comment, names, sample)) {
    const at = rows.filter(({ line }) => line < comment.line).length;
    if (!isGuess || isAskedFor(comment) || (!header && at === 0)) {
      rows = rows.toSpliced(at, 0, comment);
      names.push(comment);
    }
  }

  const isTitle = (row: SampleRow, next: SampleRow | undefined): boolean => {
    const givesWayTo = (other: SampleRow): boolean =>
      row.isSetApart ||
      filledCells(row) < filledCells(other) ||
      (mayBeComment(row) && !mayBeComment(other));
    if (names.some((other) => other.line > row.line && givesWayTo(other))) return true;
    // A header of numbers does not show itself, so only a caption can be a title above one.
    if (!header || !isCaption(row, next, sample) || isAskedFor(row)) return false;
    if (countsUp(next, false) || isAskedFor(next)) return true;
    // Above `1,5` the caption may name one column, which the check of its width will say.
    if (row.cells.length < sample.width)
      return sample.delimiter !== ',' || !sample.body.every(isSplitFraction);
    if (row.isSetApart) return true;
    const advice = `set skipRows to ${row.line} or ${row.line - 1}`;
    return failUnclear(row, 0, `may be a title, or a header with one name; ${advice}`);
  };
  const start = mayHaveTitle ? rows.findIndex((row, at) => !isTitle(row, rows[at + 1])) : 0;
  const [first, next] = rows.slice(start);
  if (header) return first;
  if (!names.includes(first)) {
    checkIsData(first, sample);
    return undefined;
  }
  // The header may yet be a title, above names that are numbers or that leave the numbers unnamed.
  const isWeak =
    first === comment ? isGuess : first.cells.length > 1 && isCaption(first, next, sample);
  if (mayHaveTitle && (isWeak || (first.isSetApart && !next?.hasNumber))) checkIsData(next, sample);
  return first;
}
