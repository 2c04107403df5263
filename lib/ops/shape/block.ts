import { fail, showShape } from '../../core/errors.js';
import type { ArrayLike, NDArray } from '../../core/ndarray.js';
import { checkRank, MAX_RANK, padShape, type Shape, withEntry } from '../../core/shape.js';
import { View } from '../../core/view.js';
import { readingUserValues, wrap } from '../../memory/scope.js';
import { BLANK } from '../../primitives/creation/blank.js';
import { copyInto } from '../../primitives/support/assign.js';
import { sliced } from '../../primitives/support/views.js';
import { op } from '../../runtime/op.js';
import { type ResultOfAny, resultDType } from '../support/common-dtype.js';
import { type Operand, operandView, toOperand } from '../support/operands.js';
import { checkArrayCount } from './many.js';

/** Lists may share their items, so a small nest can hold more blocks than the heap has room for. */
const COUNT_CHECK_INTERVAL = 2 ** 14;

/** A block, or a list of them to join. */
type Nest = Operand | Nest[];

interface Blocks {
  readonly nest: Nest;
  readonly operands: readonly Operand[];
  /** How many lists each block is inside. */
  readonly depth: number;
}

function readBlocks(value: unknown): Blocks {
  const operands: Operand[] = [];
  let depth: number | undefined;
  let count = 0;
  const read = (item: unknown, level: number): Nest => {
    if (++count % COUNT_CHECK_INTERVAL === 0) checkArrayCount(count, MAX_RANK);
    if (!Array.isArray(item)) {
      depth ??= level;
      if (level !== depth) {
        fail('ERR_ND_SHAPE', `every block must be inside as many lists, got ${depth} and ${level}`);
      }
      const operand = toOperand(item);
      operands.push(operand);
      return operand;
    }
    checkRank(level + 1);
    const { length } = item;
    if (length === 0) fail('ERR_ND_VALUE', 'a list of blocks must not be empty');
    const list: Nest[] = [];
    for (let at = 0; at < length; at++) list.push(read(item[at], level + 1));
    return list;
  };
  return { nest: read(value, 0), operands, depth: depth ?? 0 };
}

/** A nest with the shape that it has once it is joined. */
type Measured = { shape: Shape } & ({ operand: Operand } | { parts: Measured[] });

const shapeOf = (operand: Operand): Shape => (operand instanceof View ? operand.shape : []);

/** The outermost list joins along `axis`, and each deeper one along the next. */
function measure(nest: Nest, axis: number, rank: number): Measured {
  if (!Array.isArray(nest)) return { shape: padShape(shapeOf(nest), rank), operand: nest };
  const parts = nest.map((part) => measure(part, axis + 1, rank));
  const first = parts[0].shape;
  let length = 0;
  for (const { shape } of parts) {
    if (shape.some((size, each) => each !== axis && size !== first[each])) {
      const shapes = `${showShape(first)} and ${showShape(shape)}`;
      fail('ERR_ND_SHAPE', `shapes ${shapes} may differ only on axis ${axis}`);
    }
    length += shape[axis];
  }
  return { shape: withEntry(first, axis, length), parts };
}

function write(target: View, nest: Measured, axis: number): void {
  if ('operand' in nest) {
    copyInto(target, operandView(nest.operand, target.dtype));
    return;
  }
  let start = 0;
  for (const part of nest.parts) {
    write(sliced(target, axis, start, part.shape[axis]), part, axis + 1);
    start += part.shape[axis];
  }
}

/** `Depth` ends the search in recursive types. */
type Leaves<X, Depth extends 0[] = []> = X extends readonly (infer Item)[]
  ? Depth['length'] extends 8
    ? never
    : Leaves<Item, [...Depth, 0]>
  : X;

/**
 * Joins nested lists of blocks: the innermost lists along the last axis, those around them along the
 * one before, and so on. A block is an NDArray, a typed array or a scalar, and gets leading axes of
 * size 1 as needed.
 * @example nd.block([[nd.eye(2), nd.zeros([2, 1])], [nd.ones(2), 5]]) // => [[1, 0, 0], [0, 1, 0], [1, 1, 5]]
 */
export const block = op(
  'block',
  <const X extends ArrayLike>(blocks: X): NDArray<ResultOfAny<Leaves<X>>> => {
    const { nest, operands, depth } = readingUserValues(readBlocks, blocks);
    const rank = operands.reduce((most: number, x) => Math.max(most, shapeOf(x).length), depth);
    const measured = measure(nest, rank - depth, rank);
    const result = BLANK([], { shape: measured.shape, dtype: resultDType(operands) });
    write(result, measured, rank - depth);
    return wrap(result);
  },
);
