// From text to rows of cells, through Papa Parse.

import { fail, show } from '../../core/errors.js';

/** Its published declarations need the DOM's. */
interface Papa {
  parse(
    text: string,
    config: { delimiter: string; newline: string },
  ): { data: string[][]; errors: { code: string; row?: number }[] };
}

export interface Row {
  readonly cells: string[];
  /** Counted from 1. */
  readonly line: number;
}

export function toDelimiter(value: unknown): string | undefined {
  if (value === undefined || (typeof value === 'string' && /^[^\w"'\r\n.+\uFEFF-]$/.test(value)))
    return value;
  return fail(
    'ERR_ND_ARGUMENT',
    `delimiter must be one character that no number uses, got ${show(value)}`,
  );
}

export function countOf(character: string, text: string): number {
  let count = 0;
  for (let at = text.indexOf(character); at >= 0; at = text.indexOf(character, at + 1)) count++;
  return count;
}

/** Where spaces delimit, so does a tab outside quotes. */
export function alignWithSpaces(text: string, delimiter: string): string {
  if (delimiter !== ' ' || !text.includes('\t')) return text;
  if (!text.includes('"')) return text.replaceAll('\t', ' ');
  return text.replace(/(?<!\S)(?:"[^"]*"?)+|\t/g, (found) => (found === '\t' ? ' ' : found));
}

export function toRow(cells: string[], delimiter: string, line: number): Row {
  // Spaces align columns, so a run of them is one delimiter.
  return { cells: delimiter === ' ' ? cells.filter((cell) => cell.trim()) : cells, line };
}

/** `fault` is a misplaced or unclosed quote; the rows stop before it. */
export function splitRows(
  text: string,
  delimiter: string,
  newline: '\n' | '\r',
  firstLine: number,
): { rows: Row[]; fault?: { line: number; isUnclosed: boolean } } {
  const papa: Papa = require('papaparse');
  const { data, errors } = papa.parse(text, { delimiter, newline });
  const hasBreaksInCells = errors.length > 0 || data.length <= countOf(newline, text);
  if (errors.length > 0) data.length = errors[0].row ?? 0;
  else if (text.endsWith(newline)) data.pop();
  let line = firstLine;
  const rows = data.map((cells) => {
    const row = toRow(cells, delimiter, line++);
    if (hasBreaksInCells) line += countOf(newline, cells.join(''));
    return row;
  });
  return { rows, fault: errors[0] && { line, isUnclosed: errors[0].code === 'MissingQuotes' } };
}

/** The cells of a line that stands alone. */
export function splitLine(line: string, delimiter: string): string[] {
  const text = alignWithSpaces(line, delimiter);
  if (!text.includes('"')) return toRow(text.split(delimiter), delimiter, 0).cells;
  return splitRows(text, delimiter, '\n', 0).rows[0]?.cells ?? [];
}

/** Whether each pair of quotes encloses a whole cell, with no quote or line break in it. */
export function hasOnlyPlainQuotes(text: string, delimiter: string, newline: string): boolean {
  const endsCell = (at: number): boolean =>
    at === text.length ||
    text[at] === delimiter ||
    text[at] === newline ||
    (text[at] === '\r' && text[at + 1] === newline);
  let lineEnd = -1;
  for (let open = text.indexOf('"'); open >= 0; ) {
    if (open > 0 && text[open - 1] !== delimiter && text[open - 1] !== newline) return false;
    if (lineEnd < open) lineEnd = text.indexOf(newline, open);
    if (lineEnd < 0) lineEnd = text.length;
    const close = text.indexOf('"', open + 1);
    if (close < 0 || close > lineEnd || !endsCell(close + 1)) return false;
    open = text.indexOf('"', close + 1);
  }
  return true;
}
