// The arguments that the layers with a weight share.

import type { DType, FloatDType } from '../../types/dtype.js';
import type { DTypeOf, Promote, Results } from '../../types/promotion.js';
import { dtypes, requireReal } from '../core/dtype.js';
import { fail, showShape } from '../core/errors.js';
import type { ArrayLike, NDArray } from '../core/ndarray.js';
import { promote, quotientOf } from '../core/promotion.js';
import type { View } from '../core/view.js';
import { isPlainObject } from '../memory/scope.js';
import { readOptions, toChoice } from '../ops/support/arguments.js';
import { toView } from '../ops/support/convert.js';
import { ACTIVATIONS, type Activation, type LayerAttributes } from '../primitives/nn/epilogue.js';
import { toRealView } from './layer-arguments.js';

/** What `pack` gives: a plain object, so it can be an argument of a compiled function. */
export interface PackedWeight<D extends DType = DType> {
  /** It has the weight's shape, and strides that suit the kernels. */
  readonly values: NDArray<D>;
  /** Only for int8: the float32 that each output's values are multiplied by. */
  readonly scale?: NDArray<'float32'>;
}

export type Weight = ArrayLike | PackedWeight;

/** The dtype of a layer's result. A packed weight leaves that to the input. */
export type LayerDType<X, W> = W extends PackedWeight
  ? DTypeOf<X> extends FloatDType
    ? DTypeOf<X>
    : 'float32'
  : Results<Promote<DTypeOf<X>, DTypeOf<W>>>['quotient'];

export interface LayerOptions {
  /** One number for each output, which is added to its sums. @default None */
  bias?: ArrayLike | undefined;
  /** The function of `nn` to apply last, with its default options. @default None */
  activation?: Activation | undefined;
}

/** A layer's input and weight, before their shapes are checked. */
export class Layer {
  readonly x: View;
  readonly weight: View;
  readonly isPacked: boolean;
  readonly #scale: View | undefined;

  constructor(x: ArrayLike, weight: Weight) {
    this.x = toRealView(x, 'the input');
    this.isPacked = isPlainObject(weight) && 'values' in weight;
    const { values, scale } = this.isPacked
      ? readOptions(weight as PackedWeight, ['values', 'scale'])
      : { values: weight, scale: undefined };
    this.weight = toRealView(values, 'the weight');
    this.#scale = scale === undefined ? undefined : toView(scale);
    if (this.isPacked && this.weight.dtype.kind !== 'float' && scale === undefined) {
      fail('ERR_ND_ARGUMENT', `a packed weight of ${this.weight.dtype.name} needs its scale`);
    }
  }

  /** For errors. */
  readonly shapes = (): string =>
    `an input of ${showShape(this.x.shape)} and a weight of ${showShape(this.weight.shape)}`;

  /** The primitive's attributes, and its inputs after the weight. */
  finish(outputs: number, { bias, activation }: LayerOptions): [LayerAttributes, View[]] {
    const lists = { scale: this.#scale, bias: bias === undefined ? undefined : toView(bias) };
    for (const [what, list] of Object.entries(lists)) {
      if (list === undefined) continue;
      requireReal(list.dtype, what);
      if (list.rank !== 1 || list.size !== outputs) {
        const expected = `${what} must have shape [${outputs}], got ${showShape(list.shape)}`;
        fail('ERR_ND_SHAPE', `${expected}, for ${this.shapes()}`);
      }
    }
    const { x, weight } = this;
    const ownFloat = x.dtype.kind === 'float' ? x.dtype : dtypes.float32;
    const attributes = {
      dtype: this.isPacked ? ownFloat : quotientOf(promote(x.dtype, weight.dtype)),
      hasScale: lists.scale !== undefined,
      hasBias: lists.bias !== undefined,
      activation:
        activation === undefined
          ? undefined
          : toChoice(activation, 'activation', ACTIVATIONS, 'relu'),
    };
    return [attributes, Object.values(lists).filter((list) => list !== undefined)];
  }
}
