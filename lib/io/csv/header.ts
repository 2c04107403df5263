// Finds the header. It is the first row below any titles: always with `header: true`, and otherwise
// if it holds names and no values. Every row below it is data, and a row that could be either
// throws. docs/csv.md states the rule for users.

import { show } from '../../core/errors.js';
import { failAt } from './cells.js';
import { commentAsHeader } from './comment-names.js';
import { isSplitFraction } from './delimiter.js';
import {
  countsUp,
  doubtAbout,
  filledCells,
  firstDataLine,
  isAskedFor,
  isCaption,
  isNames,
  mayBeComment,
} from './row-looks.js';
import type { Hints, Sample, SampleRow } from './sample.js';

function failUnclear(row: SampleRow, column: number, doubt: string): never {
  return failAt(row.line, column, `${show(row.cells[column].trim())} ${doubt}`);
}

/** A title gives way to names below it, if it has fewer cells or a blank line sets it apart. */
function isTitleOver(row: SampleRow, names: SampleRow): boolean {
  const isLesser =
    filledCells(row) < filledCells(names) || (mayBeComment(row) && !mayBeComment(names));
  return names.line > row.line && (row.isSetApart || isLesser);
}

/** A header of numbers, such as years, does not look like names, so only a caption is its title. */
function isTitleOverNumbers(
  row: SampleRow,
  next: SampleRow,
  sample: Sample,
  hints: Hints,
): boolean {
  if (!hints.header || !isCaption(row, next, sample) || isAskedFor(row, hints)) return false;
  if (countsUp(next, false) || isAskedFor(next, hints)) return true;
  if (row.cells.length >= sample.width) return row.isSetApart;
  // Above `1,5` the caption may name one column, which the check of its width will say.
  return sample.delimiter !== ',' || !sample.body.every(isSplitFraction);
}

export function findHeader(sample: Sample, hints: Hints): SampleRow | undefined {
  const dataLine = firstDataLine(sample);
  const names = sample.rows.filter(
    (row) => row.line < dataLine && (isNames(row, sample) || isAskedFor(row, hints)),
  );
  const comment = commentAsHeader(sample, dataLine, names, hints);
  if (comment) names.push(comment.row);
  const rows = comment
    ? [...sample.rows, comment.row].sort((a, b) => a.line - b.line)
    : sample.rows;

  // 1. Pass over the titles.
  const isTitle = (row: SampleRow, at: number): boolean =>
    names.some((below) => isTitleOver(row, below)) ||
    isTitleOverNumbers(row, rows[at + 1], sample, hints);
  const start = hints.mayHaveTitle ? rows.findIndex((row, at) => !isTitle(row, at)) : 0;
  const [first, next] = rows.slice(start);

  // 2. Unless it is names, or is said to be, the first row must plainly be data.
  if (!hints.header && !names.includes(first)) {
    const doubt = doubtAbout(first, sample);
    if (doubt === undefined) return undefined;
    const advice = 'so the row may be a header or data; set header to true or false';
    failUnclear(first, doubt[0], `${doubt[1]}, ${advice}`);
  }
  if (first === undefined || !hints.mayHaveTitle || isAskedFor(first, hints)) return first;

  // 3. It is the header, unless it could as well be a title above one that does not look like names.
  const isWeak =
    first === comment?.row
      ? comment.isGuess
      : first.cells.length > 1 && isCaption(first, next, sample);
  const mayBeTitle = isWeak || (first.isSetApart && !next?.hasNumber);
  if ((hints.header && isWeak) || (mayBeTitle && doubtAbout(next, sample))) {
    const advice = `set skipRows to ${first.line} or ${first.line - 1}`;
    failUnclear(first, 0, `may start a title or the header; ${advice}`);
  }
  return first;
}
