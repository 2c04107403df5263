// Reads the names of the columns from a comment such as `# t,v`, as `np.savetxt` writes a header.

import { doubtAbout, isAskedFor } from './row-looks.js';
import { splitLine } from './rows.js';
import { type Hints, type Sample, SampleRow } from './sample.js';

export interface CommentNames {
  readonly row: SampleRow;
  /** Whether they are separated in another way than the cells, and so may be any words. */
  readonly isGuess: boolean;
}

/** The last comment above `line`, if it has a name for each column. */
function namesInComment(
  { rows, comments, delimiter, width }: Sample,
  line: number,
  hints: Hints,
): CommentNames | undefined {
  const { commentMark = '', isMarkGiven, header, missing } = hints;
  const split = (text: string, at: number, by: string): SampleRow =>
    new SampleRow(splitLine(text, by), at, missing);
  const above = [...comments].filter(([at]) => at < line);
  // Rulers and rows that are commented out may lie between the names and the data.
  const worded = above.filter(
    ([at, text]) =>
      split(text.slice(commentMark.length), at, delimiter).hasText || (width === 1 && text === '#'),
  );
  // Without rows a footer comes last, and the header is taken to be the last list of words.
  const list = width === 0 ? worded.findLast(([, text]) => /\w[\s,]+\w/.test(text)) : undefined;
  const comment = list ?? worded.at(-1) ?? above.at(-1);
  if (comment === undefined) return undefined;

  const [at, whole] = comment;
  const bare = whole.slice(commentMark.length);
  // The mark belongs to the first name in `#id,x` and `#,x`, and not in `# t,v`.
  const texts = isMarkGiven || bare[0] === ' ' ? [bare.trimStart()] : [whole, bare.trimStart()];
  const mayKeepMark = header || hints.delimiter !== undefined;
  for (const by of new Set([delimiter === ' ' ? ',' : delimiter, ',', '\t', ' '])) {
    const row = (mayKeepMark && by === delimiter ? [...texts, whole] : texts)
      .map((text) => split(text, at, by))
      .find(({ cells }) => (width > 0 ? cells.length === width : cells.length > 1 || by === ' '));
    if (row === undefined || (!header && (row.hasNumber || !row.hasText))) continue;
    row.isSetApart = !comments.has(at + 1) && !rows.some((next) => next.line === at + 1);
    return { row, isGuess: width > 0 && delimiter !== ' ' && by !== delimiter };
  }
  return undefined;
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

/** The comment above the data that may be the header, beside the rows that look like `names`. */
export function commentAsHeader(
  sample: Sample,
  dataLine: number,
  names: readonly SampleRow[],
  hints: Hints,
): CommentNames | undefined {
  const comment = namesInComment(sample, dataLine, hints);
  if (comment === undefined || !isBelowTitles(comment.row, names, sample)) return undefined;
  const [first] = sample.rows;
  const hasRival = first?.line < comment.row.line || (hints.header && doubtAbout(first, sample));
  return comment.isGuess && hasRival && !isAskedFor(comment.row, hints) ? undefined : comment;
}
