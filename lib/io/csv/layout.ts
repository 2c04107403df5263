// Finds the delimiter, the header and the first row of data in the start of a file. Wherever two
// readings would give different numbers, it throws and names the option that decides.

import { failAt, isEmpty } from './cells.js';
import { type CommentRule, startWithLabels } from './comments.js';
import { checkNoNumberIsSplit, findDelimiter } from './delimiter.js';
import { findHeader } from './header.js';
import { unescapeName } from './names.js';
import type { Row } from './rows.js';
import { type Hints, Sample } from './sample.js';

const FEW_ROWS = 8;

export interface Layout {
  readonly delimiter: string;
  readonly commentRule: CommentRule | undefined;
  /** The number of cells in each row of data. */
  readonly width: number;
  readonly names: string[] | undefined;
  /** Rows up to this line are not data. */
  readonly headerLine: number;
  readonly isHeaderComment: boolean;
  /** Columns with neither name nor values, as a margin or a trailing delimiter leaves. */
  readonly unused: ReadonlySet<number>;
}

function checkHeaderWidth(header: Row, data: readonly Row[], width: number): void {
  const used = (row: Row): number => row.cells.findLastIndex((cell) => !isEmpty(cell)) + 1;
  const rows = data.filter((row) => row.cells.length === width);
  if (used(header) <= width && rows.every((row) => used(row) <= header.cells.length)) return;
  const sizes = `the header has ${header.cells.length} cells and the rows have ${width}`;
  const advice =
    "set skipRows if it is a title, comments if it is a comment, decimal: ',' for decimal commas, or delimiter";
  failAt(header.line, Math.min(header.cells.length, width), `${sizes}; ${advice}`);
}

function layoutOf(sample: Sample, header: Row | undefined, rule: CommentRule | undefined): Layout {
  const { delimiter } = sample;
  const width = sample.width || (header?.cells.length ?? 0);
  const headerLine = header?.line ?? 0;
  const unused = new Set<number>();
  let names: string[] | undefined;
  if (header !== undefined) {
    const data = sample.rows.filter(({ line }) => line > headerLine);
    checkHeaderWidth(header, data, width);
    const keepsSpaces = sample.isQuoted(header);
    names = Array.from({ length: width }, (_, column) => {
      const cell = header.cells[column] ?? '';
      if (cell === '' || cell === '\r') {
        if (data.every((row) => isEmpty(row.cells[column] ?? ''))) unused.add(column);
      }
      return unescapeName(keepsSpaces ? cell : cell.trim());
    });
  }
  const commentRule = rule && { ...rule, width };
  const isHeaderComment = sample.comments.has(headerLine);
  return { delimiter, commentRule, width, names, headerLine, isHeaderComment, unused };
}

export function findLayout(
  text: string,
  newline: '\n' | '\r',
  firstLine: number,
  hints: Hints,
): Layout {
  const { commentMark: mark, isMarkGiven: isGiven, missing } = hints;
  const lines = text.split(newline);
  if (lines[0].includes('\0'))
    failAt(firstLine, 0, "the file is not text in this encoding; set encoding, such as 'utf-16le'");
  let rule: CommentRule | undefined;
  if (mark !== undefined) {
    let labels: boolean | undefined;
    // Most files have no mark, and never ask.
    const mayStartLabel = (): boolean => {
      labels ??= !isGiven && startWithLabels(lines, mark, hints.delimiter);
      return labels;
    };
    rule = { mark, isGiven, missing, mayStartLabel };
  }

  if (hints.header === false && hints.delimiter !== undefined) {
    // Only the width is left to find, and a few rows that agree settle it.
    const start = lines.slice(0, FEW_ROWS);
    const few = new Sample(start, newline, firstLine, hints.delimiter, rule, missing);
    if (few.body.length === FEW_ROWS) return layoutOf(few, undefined, rule);
  }
  const samples: Record<string, Sample> = {};
  const splitBy = (delimiter: string): Sample => {
    samples[delimiter] ??= new Sample(lines, newline, firstLine, delimiter, rule, missing);
    return samples[delimiter];
  };
  const sample = splitBy(hints.delimiter ?? findDelimiter(text, splitBy, hints));
  if (hints.header === false) return layoutOf(sample, undefined, rule);
  const header = findHeader(sample, hints);
  if (hints.delimiter === undefined) checkNoNumberIsSplit(sample, header !== undefined);
  return layoutOf(sample, header, rule);
}
