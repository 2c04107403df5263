// A transform that holds ops to what derivatives and batching rely on.

import { isNDArray, viewOf } from '../../lib/core/ndarray';
import { denseStrides } from '../../lib/core/shape';
import type { Storage } from '../../lib/core/storage';
import type { View } from '../../lib/core/view';
import { copyInto } from '../../lib/primitives/support/assign';
import type { Call } from '../../lib/primitives/support/primitive';
import { perform, type Transform, within } from '../../lib/primitives/support/stack';
import { allocate } from '../../lib/runtime/emit';
import { mapDeep } from '../support';

/** The same values backwards in memory, with gaps between them. */
function relaid(x: View): View {
  const strides = denseStrides(x.shape).map((stride) => -2 * stride);
  const memory = allocate([2 * x.size], x.dtype);
  return copyInto(memory.restride(x.shape, strides, 2 * x.size - 1), x);
}

function viewsIn(value: unknown): View[] {
  const views: View[] = [];
  mapDeep([value], (item) => (isNDArray(item) ? views.push(viewOf(item)) : undefined));
  return views;
}

const typeOf = ({ shape, dtype }: Pick<View, 'shape' | 'dtype'>) => `${dtype.name}[${shape}]`;

/** The names of the primitives that any audit has seen. */
export const audited = new Set<string>();

class Auditor implements Transform {
  readonly #views = new Set<View>();
  readonly #storages = new Set<Storage>();

  learn(view: View): void {
    this.#views.add(view);
    this.#storages.add(view.storage);
  }

  /** An array is an argument, a primitive's result, or a constant in memory of its own. */
  requireKnown(view: View, where: string): void {
    if (!this.#views.has(view) && this.#storages.has(view.storage)) {
      throw new Error(`${where} is a view that no primitive made`);
    }
    this.learn(view);
  }

  handle(call: Call): View[] {
    const { primitive, attributes, out } = call;
    audited.add(primitive.name);
    for (const input of call.inputs) this.requireKnown(input, `an input of ${primitive.name}`);
    if (out) this.requireKnown(out, `the out of ${primitive.name}`);

    // A view must share its input's memory, and so must an update in place.
    const inputs = call.inputs.map((x) => (primitive.isView || x === out ? x : relaid(x)));
    const results = perform({ primitive, inputs, attributes, out });
    const declared = primitive
      .results(call.inputs, attributes)
      .map((type) => typeOf(out ? { shape: type.shape, dtype: out.dtype } : type));
    if (`${results.map(typeOf)}` !== `${declared}`) {
      throw new Error(`${primitive.name} declares ${declared}, but gave ${results.map(typeOf)}`);
    }
    for (const result of results) this.learn(result);
    return results;
  }
}

/**
 * Throws unless every array that `body` makes from `operands` comes through primitives, with the
 * types that they declare. Each primitive gets its inputs in another layout than the op gave it.
 */
export function audit<T>(operands: unknown, body: () => T): T {
  const auditor = new Auditor();
  for (const view of viewsIn(operands)) auditor.learn(view);
  const result = within(auditor, body);
  for (const view of viewsIn(result)) auditor.requireKnown(view, 'the result');
  return result;
}
