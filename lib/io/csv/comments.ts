// Takes the comments out of the text before it is split, since they may hold anything. The default
// mark also occurs in cells, such as `#N/A`, `#ff0000` and `Apt #4`, and those stay.

import { fail, show } from '../../core/errors.js';
import { isEmpty, isSheetError, kindOf, startsWithSheetError } from './cells.js';
import { countOf, splitLine } from './rows.js';

export interface CommentRule {
  readonly mark: string;
  /** Whether the user chose the mark, who then expects it in no text cell. */
  readonly isGiven: boolean;
  /** Whether rows start with text, so that a row of data may start with the mark. */
  readonly mayStartLabel: () => boolean;
  readonly missing: ReadonlySet<string>;
  /** The number of cells in a row, once that is known. */
  readonly width?: number;
}

export function toCommentMark(value: unknown, delimiter: string | undefined): string | undefined {
  if (value === undefined) return delimiter === '#' ? undefined : '#';
  if (value === false || value === '') return undefined;
  // `np.savetxt` takes its mark with the space that follows it.
  const mark = typeof value === 'string' ? value.trim() : '';
  if (mark !== delimiter && !/["\r\n\d]|^[.,+e-]?$/i.test(mark)) return mark;
  return fail(
    'ERR_ND_ARGUMENT',
    `comments must be false, or a mark that is neither the delimiter nor part of a number, got ${show(value)}`,
  );
}

/** A number or a date, and then a delimiter, or more of a row that only spaces split. */
const NUMBER_FIRST =
  /^\s*"?[+-]?(?:nan|inf|\.?\d[\d.:/eTZ+-]*(?: [\d:.]+)?)"?(?: *[,;|\t]|\s*$| [^,;|\t]*$)/i;

/** Whether most rows start with text. This has to be known before the delimiter is found. */
export function startWithLabels(
  lines: readonly string[],
  mark: string,
  delimiter: string | undefined,
): boolean {
  const rows = lines
    .filter((line) => /\d|nan|inf/.test(line) && !line.trimStart().startsWith(mark))
    .map((line) => (delimiter?.trim() ? line.replace(delimiter, ',') : line));
  const numbered = rows.filter((line) => NUMBER_FIRST.test(line)).length;
  return numbered === 0 || 2 * numbered < rows.length;
}

/** `line` starts with a mark that `markFinder` found. */
function isCommentLine(line: string, delimiter: string, rule: CommentRule): boolean {
  const { mark, missing, width } = rule;
  const end = line.indexOf(delimiter);
  const isCell = end >= 0 && !(delimiter === ' ' && end === mark.length);
  const first = (end < 0 ? line : line.slice(0, end)).trim();
  if (missing.has(first) || startsWithSheetError(line)) return false;
  // A line of only hashes is a ruler, but a spreadsheet fills a cell that is too narrow with them.
  if (isCell && delimiter !== ' ' && isSheetError(first)) return false;
  if (!rule.mayStartLabel() || !isCell) return true;
  // `# of cars,12` is a row, and `# cars, by make` is not.
  const cells = splitLine(line, delimiter);
  return (
    cells.length !== (width ?? cells.length) ||
    cells.every((cell) => kindOf(cell, missing) === 'text')
  );
}

/** `after` starts with the mark, and `before` is the rest of its line. */
function isTrailingComment(
  before: string,
  after: string,
  delimiter: string,
  { mark, isGiven, missing, width }: CommentRule,
): boolean {
  if (startsWithSheetError(after)) return false;
  const cells = splitLine(before, delimiter);
  const last = cells.at(-1) ?? '';
  if (isEmpty(last) || kindOf(last, missing) === 'text') return false;
  if (isGiven) return true;
  if (width !== undefined) return cells.length === width;
  return after[mark.length] === ' ' || (delimiter !== ' ' && !after.includes(delimiter));
}

/** Follows the quoted cells of a text, as far as it is asked to. */
class QuotedCells {
  /** The next quote that has not been looked at, or -1. */
  #next: number;
  #end = 0;

  constructor(
    private readonly text: string,
    private readonly delimiter: string,
  ) {
    this.#next = text.indexOf('"');
  }

  /** Positions must be asked for in order. */
  contain(at: number): boolean {
    const { text, delimiter } = this;
    while (this.#next >= 0 && this.#next < at) {
      const open = this.#next;
      const before = text[open - 1];
      // A doubled quote closes the cell and opens it again.
      const opens =
        open === this.#end ||
        before === delimiter ||
        isLineBreak(before) ||
        (delimiter === ' ' && before === '\t');
      if (opens) this.#end = text.indexOf('"', open + 1) + 1 || text.length;
      this.#next = text.indexOf('"', opens ? this.#end : open + 1);
    }
    return at < this.#end;
  }

  /** The quotes in a comment mean nothing. */
  skipTo(at: number): void {
    if (this.#next >= 0 && this.#next < at) this.#next = this.text.indexOf('"', at);
  }
}

function isLineBreak(character: string | undefined): boolean {
  return character === '\n' || character === '\r';
}

/**
 * Finds a mark at the start of a line, which the group then matches, or after the end of a number,
 * `nan` or `inf`. It passes over `#N/A` and labels such as `#ff0000`, which may fill a file.
 */
function markFinder({ mark, mayStartLabel }: CommentRule, delimiter: string): RegExp {
  const literally = (text: string): string => text.replace(/\W/g, '\\$&');
  const blanks = delimiter === '\t' ? ' *' : '[ \\t]*';
  const noLabel = mayStartLabel() ? `(?!#(?! )[^\\r\\n]*?${literally(delimiter)})` : '';
  const before = `(?:(^|[\\r\\n])${blanks}${noLabel}|[\\d.nNfF]${blanks})`;
  return new RegExp(`${literally(mark)}(?<=${before}(?!#N/A)${literally(mark)})`, 'g');
}

/**
 * Leaves every line break in place, so that lines keep their numbers. `comments` has the lines that
 * were nothing but a comment.
 */
export function cutComments(
  text: string,
  delimiter: string,
  newline: string,
  firstLine: number,
  rule: CommentRule | undefined,
): { rest: string; comments: Map<number, string> } {
  const comments = new Map<number, string>();
  if (rule === undefined || !text.includes(rule.mark)) return { rest: text, comments };
  const marks = markFinder(rule, delimiter);
  const quoted = new QuotedCells(text, delimiter);
  let rest = '';
  let copied = 0;
  let line = firstLine;
  for (let found = marks.exec(text); found; found = marks.exec(text)) {
    const at = found.index;
    if (quoted.contain(at)) continue;
    const isWholeLine = found[1] !== undefined;
    const lineEnd = text.indexOf(newline, at);
    let after = text.slice(at, lineEnd < 0 ? text.length : lineEnd);
    const isComment = isWholeLine
      ? isCommentLine(after, delimiter, rule)
      : isTrailingComment(
          text.slice(text.lastIndexOf(newline, at) + 1, at),
          after,
          delimiter,
          rule,
        );
    if (isComment) {
      // Where line breaks are mixed, a comment must not hide the rows after it.
      after = after.split(/[\r\n]/, 1)[0];
      const kept = text.slice(copied, at);
      rest += kept;
      copied = at + after.length;
      line += countOf(newline, kept);
      if (isWholeLine) comments.set(line, after);
      quoted.skipTo(copied);
    }
    // One try for each line keeps the time linear.
    if (isComment || !isWholeLine) marks.lastIndex = at + after.length;
  }
  return { rest: rest + text.slice(copied), comments };
}
