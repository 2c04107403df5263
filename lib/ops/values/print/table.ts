/** Arrays as HTML tables, for notebooks. */

import { showShape } from '../../../core/errors.js';
import { type NDArray, own } from '../../../core/ndarray.js';
import { printSettings } from './options.js';
import { GAP, type Shown, shownOf } from './summary.js';

const header = (text: string): string => `<th>${text}</th>`;
const cell = (text: string): string => `<td>${text}</td>`;
const row = (cells: readonly string[]): string => `<tr>${cells.join('')}</tr>`;

/** A column for each index of the last axis, and a row for each index of the others. */
export function formatTable(x: NDArray): string {
  const caption = `<caption>${own(x).dtype} ${showShape(x.shape)}</caption>`;
  const content = x.size === 0 ? '' : headAndBody(shownOf(x, printSettings()));
  // The words are padded to align on their points, which needs this style.
  return `<table style="font-family: monospace; white-space: pre">${caption}${content}</table>`;
}

function headAndBody({ axes, nextWord }: Shown): string {
  const columns = axes.at(-1);
  if (columns === undefined) return `<tbody>${row([cell(nextWord().trim())])}</tbody>`;
  const rowAxes = axes.slice(0, -1);

  const rowsAt = (position: readonly number[]): string[] => {
    if (position.length === rowAxes.length) {
      const labels = rowAxes.length === 0 ? [] : [header(position.join(', '))];
      return [row([...labels, ...columns.map((index) => cell(index === GAP ? '⋯' : nextWord()))])];
    }
    return rowAxes[position.length].flatMap((index) =>
      index === GAP
        ? row([header('⋮'), ...columns.map(() => cell('⋮'))])
        : rowsAt([...position, index]),
    );
  };

  const corner = rowAxes.length === 0 ? [] : [header('')];
  const head = row([
    ...corner,
    ...columns.map((index) => header(index === GAP ? '⋯' : `${index}`)),
  ]);
  return `<thead>${head}</thead><tbody>${rowsAt([]).join('')}</tbody>`;
}
