// From a file to whole lines of text, a piece at a time.

import type { TextDecoder } from 'node:util';
import { failFormat } from '../source.js';
import type { Task } from '../task.js';
import { type CommentRule, cutComments } from './comments.js';
import type { ContentReader } from './gzip.js';
import { alignWithSpaces, countOf, hasOnlyPlainQuotes, type Row, splitRows } from './rows.js';

/** V8 maps fresh pages for each string much longer than this. */
const DECODED_BYTES = 2 ** 16;
/** Bounds the heap that a row, or a quote that is never closed, can take. */
const MAX_ROW_LENGTH = 2 ** 23;
/** The layout is found in this many lines, comments aside. */
const SAMPLE_LINES = 400;
/** Of long rows, fewer are looked at to find the layout. */
const SAMPLE_LENGTH = 2 ** 21;

/** Whole lines of the file. */
export interface Lines {
  readonly text: string;
  readonly newline: string;
  readonly first: number;
  /** At least as many as there are rows. */
  readonly count: number;
  /** Only if the quotes need a full parser. Otherwise each line is a row. */
  readonly rows: readonly Row[] | undefined;
  /** The lines that are blank in `text` because they were comments. */
  readonly comments: ReadonlyMap<number, string>;
}

/** A sample reaches past any number of comments, if other lines follow them. */
function measureSample(
  text: string,
  newline: string,
  commentMark: string | undefined,
): { end: number; unmarked: number } {
  let end = 0;
  let unmarked = 0;
  for (let at = 0, count = 0; at < text.length && unmarked < SAMPLE_LINES; count++) {
    const isMarked = commentMark !== undefined && text.startsWith(commentMark, at);
    at = text.indexOf(newline, at) + 1 || text.length;
    if (!isMarked) unmarked++;
    if (!isMarked || count < SAMPLE_LINES) end = at;
  }
  return { end, unmarked };
}

/** Text that has been decoded but not yet split. */
export class LineReader {
  readonly #content: ContentReader;
  readonly #decoder: TextDecoder;
  /** Read, but not yet decoded. */
  #chunk: Uint8Array = new Uint8Array(0);
  #text = '';
  newline: '\n' | '\r' = '\n';
  /** The line at which the text starts. */
  line = 1;

  constructor(content: ContentReader, decoder: TextDecoder) {
    this.#content = content;
    this.#decoder = decoder;
  }

  get #hasMore(): boolean {
    return this.#chunk.length > 0 || !this.#content.isAtEnd;
  }

  get isAtEnd(): boolean {
    return !this.#hasMore && this.#text === '';
  }

  *#readMore(): Task<void> {
    if (this.#text.length > MAX_ROW_LENGTH) {
      failFormat(
        `line ${this.line}: a row is longer than ${MAX_ROW_LENGTH} characters, or a quote is never closed`,
      );
    }
    if (this.#chunk.length === 0) this.#chunk = yield* this.#content.next();
    const bytes = this.#chunk.subarray(0, Math.max(DECODED_BYTES, this.#text.length));
    this.#chunk = this.#chunk.subarray(bytes.length);
    this.#text += this.#decoder.decode(bytes, { stream: this.#hasMore });
  }

  #wholeLines(): string {
    return this.#hasMore
      ? this.#text.slice(0, this.#text.lastIndexOf(this.newline) + 1)
      : this.#text;
  }

  /** Skips `skip` lines, and returns a sample of the next ones without consuming them. */
  *start(skip: number, commentMark: string | undefined): Task<string> {
    while (this.#hasMore && !/\n|\r./s.test(this.#text)) yield* this.#readMore();
    // Classic Mac OS ended lines with CR. That of CRLF is trimmed with each cell's spaces.
    // NumPy ends the lines within a comment with LF, whatever ends the rows.
    const unquoted = this.#text.replace(/^(?:#.*\n)+|"[^"]*"/g, '');
    if (/\r?\n|\r/.exec(unquoted)?.[0] === '\r') this.newline = '\r';
    while (this.line <= skip && !this.isAtEnd) {
      const end = this.#text.indexOf(this.newline) + 1;
      if (end === 0 && this.#hasMore) yield* this.#readMore();
      else {
        this.#text = end === 0 ? '' : this.#text.slice(end);
        this.line++;
      }
    }
    for (; ; yield* this.#readMore()) {
      const text = this.#wholeLines();
      const { end, unmarked } = measureSample(text, this.newline, commentMark);
      const isEnough = 2 * unmarked >= SAMPLE_LINES || this.#text.length >= SAMPLE_LENGTH;
      if (isEnough || !this.#hasMore) return text.slice(0, end);
    }
  }

  *next(delimiter: string, rule: CommentRule | undefined): Task<Lines> {
    for (; ; yield* this.#readMore()) {
      const whole = this.#wholeLines();
      if (whole === '' && this.#hasMore) continue;
      const { newline, line: first } = this;
      const { rest, comments } = cutComments(whole, delimiter, newline, first, rule);
      const text = alignWithSpaces(rest, delimiter);
      const { rows, fault } = hasOnlyPlainQuotes(text, delimiter, newline)
        ? { rows: undefined, fault: undefined }
        : splitRows(text, delimiter, newline, first);
      if (fault?.isUnclosed && this.#hasMore) continue;
      if (fault)
        failFormat(
          `line ${fault.line}: a quote is misplaced or never closed; check delimiter and skipRows`,
        );
      this.#text = this.#text.slice(whole.length);
      this.line += countOf(newline, text);
      return { text, newline, first, count: this.line - first + 1, rows, comments };
    }
  }
}
