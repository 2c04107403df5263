// From a file to whole lines of text, a piece at a time.

import { failFormat, readBytes, readerAt, type Source } from '../source.js';
import type { Progress, Task } from '../task.js';
import { countOf, hasOnlyPlainQuotes, type Row, splitRows } from './rows.js';

/** V8 maps fresh pages for each string much longer than this. */
const DECODED_BYTES = 2 ** 16;
/** Enough to hide the wait for a read, and little enough to parse in a few milliseconds. */
const CHUNK_BYTES = 2 ** 19;
/** Bounds the heap that a row, or a quote that is never closed, can take. */
const MAX_ROW_LENGTH = 2 ** 23;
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
}

/** Text that has been decoded but not yet split. */
export class LineReader {
  readonly #read: (length: number) => Task<Buffer>;
  readonly #decoder: InstanceType<typeof TextDecoder>;
  readonly #progress: Progress;
  #undecoded: number;
  /** Read, but not yet decoded. */
  #chunk: Uint8Array = new Uint8Array(0);
  #text = '';
  newline: '\n' | '\r' = '\n';
  /** The line at which the text starts. */
  line = 1;

  constructor(source: Source, decoder: InstanceType<typeof TextDecoder>, progress: Progress) {
    const read = readerAt(source, 0);
    this.#read = (length) => readBytes(read, length);
    this.#decoder = decoder;
    this.#progress = progress;
    this.#undecoded = progress.total = source.size;
  }

  get isAtEnd(): boolean {
    return this.#undecoded === 0 && this.#text === '';
  }

  *#readMore(): Task<void> {
    if (this.#text.length > MAX_ROW_LENGTH) {
      failFormat(
        `line ${this.line}: a row is longer than ${MAX_ROW_LENGTH} characters, or a quote is never closed`,
      );
    }
    if (this.#chunk.length === 0) {
      this.#chunk = yield* this.#read(Math.min(this.#undecoded, CHUNK_BYTES));
      yield* this.#progress.advance(this.#chunk.length);
    }
    const bytes = this.#chunk.subarray(0, Math.max(DECODED_BYTES, this.#text.length));
    this.#chunk = this.#chunk.subarray(bytes.length);
    this.#undecoded -= bytes.length;
    this.#text += this.#decoder.decode(bytes, { stream: this.#undecoded > 0 });
  }

  #wholeLines(): string {
    return this.#undecoded === 0
      ? this.#text
      : this.#text.slice(0, this.#text.lastIndexOf(this.newline) + 1);
  }

  /** Skips `skip` lines, and returns at least `count` of the next, if they fit, without consuming them. */
  *start(skip: number, count: number): Task<string> {
    while (this.#undecoded > 0 && !/\n|\r./s.test(this.#text)) yield* this.#readMore();
    // Classic Mac OS ended lines with CR. That of CRLF is trimmed with each cell's spaces.
    if (/\r?\n|\r/.exec(this.#text.replace(/"[^"]*"/g, ''))?.[0] === '\r') this.newline = '\r';
    while (this.line <= skip && !this.isAtEnd) {
      const end = this.#text.indexOf(this.newline) + 1;
      if (end === 0 && this.#undecoded > 0) yield* this.#readMore();
      else {
        this.#text = end === 0 ? '' : this.#text.slice(end);
        this.line++;
      }
    }
    while (
      this.#undecoded > 0 &&
      this.#text.length < SAMPLE_LENGTH &&
      countOf(this.newline, this.#text) < count
    ) {
      yield* this.#readMore();
    }
    return this.#wholeLines();
  }

  *next(delimiter: string): Task<Lines> {
    for (; ; yield* this.#readMore()) {
      const text = this.#wholeLines();
      if (text === '' && this.#undecoded > 0) continue;
      const { newline, line: first } = this;
      const { rows, fault } = hasOnlyPlainQuotes(text, delimiter, newline)
        ? { rows: undefined, fault: undefined }
        : splitRows(text, delimiter, newline, first);
      if (fault?.isUnclosed && this.#undecoded > 0) continue;
      if (fault)
        failFormat(
          `line ${fault.line}: a quote is misplaced or never closed; check delimiter and skipRows`,
        );
      this.#text = this.#text.slice(text.length);
      this.line += countOf(newline, text);
      return { text, newline, first, count: this.line - first + 1, rows };
    }
  }
}
