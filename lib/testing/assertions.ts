// numpy.testing's assertions, which work under any test runner.

import { fail, running, show, showShape } from '../core/errors.js';
import type { ArrayLike, NDArray } from '../core/ndarray.js';
import { sameShape } from '../core/shape.js';
import { wrap } from '../memory/scope.js';
import { readOptions, toBoolean, toNumber } from '../ops/support/arguments.js';
import { toView } from '../ops/support/convert.js';
import { formatArray } from '../ops/values/print/text.js';
import { op } from '../runtime/op.js';
import { requireEager } from '../runtime/reading.js';
import { describeDifferences } from './differences.js';

export interface AssertOptions {
  /**
   * Whether the dtypes must be the same, and a scalar may not stand for an array.
   * @default false
   */
  strict?: boolean;
  /** Text to add to the message of a failure. @default None */
  errMsg?: string;
}

export interface AssertCloseOptions extends AssertOptions {
  /** The difference allowed, as a fraction of the desired value. @default 1e-7 */
  rtol?: number;
  /** The difference allowed besides that from `rtol`. @default 0 */
  atol?: number;
  /** Whether NaN matches NaN. @default true */
  equalNan?: boolean;
}

/** What two elements must be to match. */
interface Criterion {
  /** Completes "2 of 6 elements differ". */
  readonly wording: string;
  matches(actual: NDArray, desired: NDArray): NDArray<'bool'>;
}

/** The lines that say how the arrays differ; none if they match. */
function compare(
  actual: NDArray,
  desired: NDArray,
  criterion: Criterion,
  strict: boolean,
): string[] {
  const hasScalar = actual.ndim === 0 || desired.ndim === 0;
  if (!sameShape(actual.shape, desired.shape) && (strict || !hasScalar)) {
    return [`the shapes differ: ${showShape(actual.shape)} and ${showShape(desired.shape)}`];
  }
  if (strict && actual.dtype !== desired.dtype) {
    return [`the dtypes differ: ${actual.dtype} and ${desired.dtype}`];
  }
  const differs = criterion.matches(actual, desired).logicalNot();
  const count = differs.countNonzero().toNumber();
  if (count === 0) return [];
  const summary = `${count} of ${differs.size} elements differ${criterion.wording}`;
  return [summary, ...describeDifferences(actual, desired, differs)];
}

/** Indents the later lines of a printed array to follow the label. */
function labelled(label: string, x: NDArray): string {
  return label + formatArray(x).replace(/\n(?!\n)/g, `\n${' '.repeat(label.length)}`);
}

function assertMatch(a: unknown, b: unknown, criterion: Criterion, options: AssertOptions): void {
  const { errMsg = '' } = options;
  if (typeof errMsg !== 'string') {
    fail('ERR_ND_ARGUMENT', `errMsg must be a string, got ${show(errMsg)}`);
  }
  const strict = toBoolean(options.strict, 'strict', false);
  requireEager('it reads values', 'return the arrays and check them afterwards');
  const [actual, desired] = [wrap(toView(a)), wrap(toView(b))];
  const lines = compare(actual, desired, criterion, strict);
  if (lines.length === 0) return;
  lines.push(labelled('actual:  ', actual), labelled('desired: ', desired));
  // Loaded here, since it would slow every program's import.
  const assert: typeof import('node:assert') = require('node:assert');
  assert.fail(`${running.op}: ${errMsg && `${errMsg}: `}${lines.join('\n')}`);
}

/**
 * Throws an `AssertionError` unless `|actual - desired| <= atol + rtol * |desired|` everywhere. The
 * shapes must be the same, unless one side is a scalar. The defaults are stricter than `allclose`'s.
 * @example nd.testing.assertAllclose(nd.sqrt([2, 4]), [1.4142, 2], { rtol: 1e-4 });
 * nd.testing.assertAllclose([1, 2], [1, 2.001]) // => throws ERR_ASSERTION
 */
export const assertAllclose = op(
  'assertAllclose',
  (actual: ArrayLike, desired: ArrayLike, options?: AssertCloseOptions): void => {
    const given = readOptions(options, ['rtol', 'atol', 'equalNan', 'strict', 'errMsg']);
    const rtol = given.rtol === undefined ? 1e-7 : toNumber(given.rtol, 'rtol');
    const atol = given.atol === undefined ? 0 : toNumber(given.atol, 'atol');
    const equalNan = toBoolean(given.equalNan, 'equalNan', true);
    const criterion: Criterion = {
      wording: ` by more than rtol ${rtol} and atol ${atol} allow`,
      matches: (a, b) => a.isclose(b, { rtol, atol, equalNan }),
    };
    assertMatch(actual, desired, criterion, given);
  },
);

const EQUAL: Criterion = {
  wording: '',
  matches: (a, b) => a.equal(b).logicalOr(a.isnan().logicalAnd(b.isnan())),
};

/**
 * Throws an `AssertionError` unless the elements are equal, with NaN equal to NaN. The shapes must
 * be the same, unless one side is a scalar.
 * @example nd.testing.assertArrayEqual(nd.array([1n, 2n]), [1, 2]);
 * nd.testing.assertArrayEqual(nd.array([1n, 2n]), [1, 2], { strict: true }) // => throws ERR_ASSERTION
 */
export const assertArrayEqual = op(
  'assertArrayEqual',
  (actual: ArrayLike, desired: ArrayLike, options?: AssertOptions): void =>
    assertMatch(actual, desired, EQUAL, readOptions(options, ['strict', 'errMsg'])),
);
