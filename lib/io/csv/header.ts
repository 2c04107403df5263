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

/** A cell that suggests that the row is a header, such as `country,2019,2020`, and how it does. */
function doubtAbout(row: SampleRow | undefined, sample: Sample): [number, string] | undefined {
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

export function findHeader(sample: Sample, hints: Hints): SampleRow | undefined {
  const { header, mayHaveTitle } = hints;
  const askedName = hints.columns?.find((column) => typeof column === 'string');
  const isAskedFor = ({ cells }: SampleRow): boolean =>
    cells.some((cell) => cell.trim() === askedName);

  let { rows } = sample;
  const dataLine =
    rows.find((row) => !mayBeComment(row) && isPlainData(row, sample))?.line ?? Infinity;
  const names = rows.filter(
    (row) => row.line < dataLine && (isNames(row, sample) || isAskedFor(row)),
  );
  const { row: comment, isGuess } = namesInComment(sample, dataLine, hints) ?? {};
  if (comment && isBelowTitles(comment, names, sample)) {
    const at = rows.filter(({ line }) => line < comment.line).length;
    const hasRival = at > 0 || (header && doubtAbout(rows[0], sample));
    if (!isGuess || isAskedFor(comment) || !hasRival) {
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
    if (row.cells.length >= sample.width) return row.isSetApart;
    // Above `1,5` the caption may name one column, which the check of its width will say.
    return sample.delimiter !== ',' || !sample.body.every(isSplitFraction);
  };
  const start = mayHaveTitle ? rows.findIndex((row, at) => !isTitle(row, rows[at + 1])) : 0;
  const [first, next] = rows.slice(start);
  if (!header && !names.includes(first)) {
    const doubt = doubtAbout(first, sample);
    if (doubt === undefined) return undefined;
    const advice = 'so the row may be a header or data; set header to true or false';
    failUnclear(first, doubt[0], `${doubt[1]}, ${advice}`);
  }
  if (first === undefined || !mayHaveTitle || isAskedFor(first)) return first;

  // The header may yet be a title, above names that are numbers or that leave the numbers unnamed.
  const isWeak =
    first === comment ? isGuess : first.cells.length > 1 && isCaption(first, next, sample);
  const mayBeTitle = isWeak || (first.isSetApart && !next?.hasNumber);
  if ((header && isWeak) || (mayBeTitle && doubtAbout(next, sample))) {
    const advice = `set skipRows to ${first.line} or ${first.line - 1}`;
    failUnclear(first, 0, `may start a title or the header; ${advice}`);
  }
  return first;
}
