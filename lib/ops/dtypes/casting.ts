// Questions about dtypes: their kinds, casts and promotion.

import type { DType } from '../../../types/dtype.js';
import type { Promote } from '../../../types/promotion.js';
import { type DTypeInfo, dtypes, type Kind, toDType } from '../../core/dtype.js';
import { fail, show } from '../../core/errors.js';
import { type ArrayLike, isNDArray, type NDArray } from '../../core/ndarray.js';
import { promote, promoteAll, promoteWeakly } from '../../core/promotion.js';
import { dtypeOfScalar, isScalar } from '../../core/scalar.js';
import { op } from '../../runtime/op.js';
import { readOptions, toChoice, toList } from '../support/arguments.js';
import { allowsCast, CASTINGS } from '../support/casts.js';
import type { ResultType } from '../support/common-dtype.js';
import { toView } from '../support/convert.js';

/** @internal A dtype's name, or an array that has it. */
export function dtypeNamedBy(value: unknown): DTypeInfo {
  return toDType(isNDArray(value) ? value.dtype : value);
}

export interface CanCastOptions {
  /**
   * Which casts count: `'safe'` keeps every value, `'sameKind'` also narrows within a kind,
   * `'unsafe'` is any cast, and `'no'` and `'equiv'` need the same dtype.
   * @default 'safe'
   */
  casting?: (typeof CASTINGS)[number];
}

/**
 * Whether `to` holds every value of `from`. As in NumPy, float64 counts as holding int64.
 * @example nd.canCast('uint8', 'int16') // => true
 * nd.canCast('float64', 'float32', { casting: 'sameKind' }) // => true
 */
export const canCast = op(
  'canCast',
  (from: DType | NDArray, to: DType, options?: CanCastOptions): boolean => {
    const casting = toChoice(
      readOptions(options, ['casting']).casting,
      'casting',
      CASTINGS,
      'safe',
    );
    return allowsCast(casting, dtypeNamedBy(from), toDType(to));
  },
);

const KINDS_BY_NAME = {
  'signed integer': ['signed'],
  'unsigned integer': ['unsigned'],
  integral: ['signed', 'unsigned'],
  'real floating': ['float'],
  'complex floating': ['complex'],
  numeric: ['signed', 'unsigned', 'float', 'complex'],
} satisfies Record<string, Kind[]>;

export type DTypeKind = DType | keyof typeof KINDS_BY_NAME;

function isOfKind(dtype: DTypeInfo, kind: unknown): boolean {
  if (typeof kind === 'string' && Object.hasOwn(dtypes, kind)) return dtype.name === kind;
  const named = Object.entries<Kind[]>(KINDS_BY_NAME).find(([name]) => name === kind);
  if (named !== undefined) return named[1].includes(dtype.kind);
  const names = Object.keys(KINDS_BY_NAME).map(show).join(', ');
  return fail('ERR_ND_ARGUMENT', `kind must be a dtype or one of ${names}, got ${show(kind)}`);
}

/**
 * Whether a dtype is of a kind, or of any in a list. A kind is a dtype, `'signed integer'`,
 * `'unsigned integer'`, `'integral'`, `'real floating'`, `'complex floating'` or `'numeric'`.
 * @example nd.isdtype('uint8', ['bool', 'integral']) // => true
 */
export const isdtype = op(
  'isdtype',
  (dtype: DType, kind: DTypeKind | readonly DTypeKind[]): boolean => {
    const info = toDType(dtype);
    const kinds = Array.isArray(kind) ? kind : [kind];
    return toList(kinds, 'kind', (each) => isOfKind(info, each)).includes(true);
  },
);

/**
 * The dtype that arrays, dtypes and scalars promote to. Beside an array or a dtype, a scalar is weak.
 * @example nd.resultType('int8', 'uint8') // => 'int16'
 * nd.resultType('float32', 0.5) // => 'float32'
 */
export const resultType = op(
  'resultType',
  (...operands: unknown[]): DType => {
    if (operands.length === 0) fail('ERR_ND_ARGUMENT', 'needs at least one array or dtype');
    const scalars = operands.filter(isScalar);
    if (scalars.length === operands.length) return promoteAll(scalars.map(dtypeOfScalar)).name;
    const strong = operands
      .filter((operand) => !isScalar(operand))
      .map((operand) => (typeof operand === 'string' ? toDType(operand) : toView(operand).dtype));
    return scalars.reduce(promoteWeakly, promoteAll(strong)).name;
  },
  Infinity,
) as <Xs extends (DType | ArrayLike)[]>(...operands: Xs) => ResultType<Xs>;

/**
 * The smallest dtype that holds the values of both.
 * @example nd.promoteTypes('int16', 'float16') // => 'float32'
 */
export const promoteTypes = op(
  'promoteTypes',
  <A extends DType, B extends DType>(a: A, b: B): Promote<A, B> =>
    promote(toDType(a), toDType(b)).name as Promote<A, B>,
);
