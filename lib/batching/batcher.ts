// The transform behind `vmap`. The function sees arrays that stand for one item, and each primitive that
// it calls on them is done once, on the whole batch.

import { fail } from '../core/errors.js';
import { type NDArray, viewOf } from '../core/ndarray.js';
import { checkRank, type Order, range } from '../core/shape.js';
import type { Storage } from '../core/storage.js';
import { View } from '../core/view.js';
import { BLANK } from '../primitives/creation/blank.js';
import { selectBasic } from '../primitives/indexing/basic-index.js';
import { copyInto } from '../primitives/support/assign.js';
import { copyOf } from '../primitives/support/copy.js';
import { checkOut } from '../primitives/support/define.js';
import type { Call } from '../primitives/support/primitive.js';
import { perform, type Transform, within } from '../primitives/support/stack.js';
import { broadcasted, permuted } from '../primitives/support/views.js';
import type { Watcher } from '../runtime/reading.js';
import { Aliases } from './aliases.js';
import { DECOMPOSITIONS } from './decompositions.js';
import { failReadingItem, ItemStorage, type MapStatus } from './item-storage.js';
import { BatchedCall, type Reason, type Rule } from './rule.js';

const WRITES_OUTSIDE =
  'inside vmap, values that differ from item to item cannot be written to an array that the items share; write to a copy() made inside';

const WRITES_EXPOSED =
  'inside vmap, values that differ from item to item cannot be written to an array whose data was handed to JavaScript; write to a copy()';

/** A copy of a batch, with each item packed in that order. */
function withPackedItems(batch: View, order: Order): View {
  if (order === 'C') return copyOf(batch);
  const reversed = [0, ...range(batch.rank).slice(1).reverse()];
  return permuted(copyOf(permuted(batch, reversed)), reversed);
}

function itemByItem(call: BatchedCall): View[] {
  const results = call.types.map(({ shape, dtype }) =>
    BLANK([], { shape: call.shapeOf(shape), dtype }),
  );
  for (let index = 0; index < call.size; index++) {
    const inputs = call.inputs.map((x, at) => (call.isBatched[at] ? selectBasic(x, [index]) : x));
    const own = call.apply(inputs);
    results.forEach((result, at) => {
      copyInto(selectBasic(result, [index]), own[at]);
    });
  }
  return results;
}

export class Batcher implements Transform, Watcher {
  readonly name = 'vmap';
  readonly #size: number;
  readonly #ruleFor: (call: Call) => Rule | Reason | undefined;
  readonly #status: MapStatus = { isOpen: true };
  readonly #aliases = new Aliases();
  readonly #batches = new Map<View, View>();
  readonly #itemStorages = new Map<Storage, ItemStorage>();
  /**
   * Storages that the items shared, until values that differ were written to them. Each is out of
   * date from then on, and has a batch in its place.
   */
  readonly #replaced = new Map<Storage, Storage>();
  readonly #kept = new Map<NDArray, Storage>();

  constructor(size: number, ruleFor: (call: Call) => Rule | Reason | undefined) {
    this.#size = size;
    this.#ruleFor = ruleFor;
  }

  /** The array that stands for each item of a batch. */
  itemOf(batch: View): View {
    const { dtype, shape, strides, offset, isWritable } = batch;
    checkRank(batch.rank);
    const storage =
      this.#itemStorages.get(batch.storage) ?? new ItemStorage(batch.storage, this.#status);
    this.#itemStorages.set(batch.storage, storage);
    const item = new View(storage, dtype, shape.slice(1), strides.slice(1), offset, isWritable);
    this.#batches.set(item, batch);
    return item;
  }

  /** Nothing if the items share the array. */
  batchOf(view: View): View | undefined {
    const known = this.#batches.get(view);
    if (known !== undefined || !this.#replaced.has(view.storage)) return known;
    const [links, start] = this.#aliases.lineageOf(view, (each) => this.#batches.has(each));
    return links.reduceRight((parent, link) => {
      const [batch] = this.#applyRule(link.call, [parent]);
      this.#batches.set(link.view, batch);
      return batch;
    }, this.#batches.get(start));
  }

  checkRead(view: View): void {
    if (this.#batches.has(view) || this.#replaced.has(view.storage)) failReadingItem();
  }

  noteKept(x: NDArray): void {
    this.#kept.set(x, viewOf(x).storage);
  }

  close(): void {
    this.#status.isOpen = false;
    // These would show the values from before the write.
    for (const [x, storage] of this.#kept) if (this.#replaced.has(storage)) x.dispose();
    for (const batch of this.#replaced.values()) batch.dispose();
  }

  handle(call: Call): View[] {
    const { primitive, inputs, out } = call;
    const batches = inputs.map((input) => this.batchOf(input));
    if (batches.every((batch) => batch === undefined) && !(out && this.batchOf(out))) {
      return out === undefined ? this.#aliases.note(call, perform(call)) : perform(call);
    }
    const decompose = DECOMPOSITIONS.get(primitive.name);
    if (decompose !== undefined) return [within(this, () => decompose(call))];
    if (out !== undefined) return [this.#write(call, batches, out)];
    const results = this.#applyRule(call, batches);
    if (!primitive.isView) return this.#newItems(call, results);
    const isAlias = results[0].storage === batches[0]?.storage;
    if (!isAlias || !this.#replaced.has(inputs[0].storage)) return [this.itemOf(results[0])];
    // A transform above this one knows a view by its storage, so that must stay the old one.
    const [view] = this.#aliases.note(call, perform(call));
    this.#batches.set(view, results[0]);
    return [view];
  }

  #applyRule(call: Call, batches: readonly (View | undefined)[]): View[] {
    const batched = new BatchedCall(call, batches, this.#size);
    const rule = this.#ruleFor(call);
    const results = typeof rule === 'function' ? rule(batched as BatchedCall<never>) : undefined;
    return results instanceof View ? [results] : (results ?? itemByItem(batched));
  }

  /** Ops rely on a new result being packed, for instance when they write to a reshape of it. */
  #newItems({ primitive, inputs, attributes }: Call, batches: readonly View[]): View[] {
    return primitive.results(inputs, attributes).map(({ order = 'C' }, at) => {
      const item = this.itemOf(batches[at]);
      const suits = item.isDense(order) && item.isWritable;
      return suits ? item : this.itemOf(withPackedItems(batches[at], order));
    });
  }

  #write(call: Call, batches: readonly (View | undefined)[], out: View): View {
    const { primitive, inputs, attributes } = call;
    let source: View;
    if (primitive.name === 'assign') {
      source = new BatchedCall(call, batches, this.#size).aligned(0, out.rank);
    } else {
      checkOut(out, primitive.results(inputs, attributes)[0]);
      const plain = { ...call, out: undefined };
      [source] = batches.some(Boolean) ? this.#applyRule(plain, batches) : perform(plain);
    }
    copyInto(this.batchOf(out) ?? this.#replace(out), source);
    return out;
  }

  /** Gives each item a copy of its own of the memory behind `view`, and returns that view's batch. */
  #replace(view: View): View {
    const root = this.#aliases.rootOf(view.storage) ?? fail('ERR_ND_TRACE', WRITES_OUTSIDE);
    if (!root.storage.isPrivate) fail('ERR_ND_TRACE', WRITES_EXPOSED);
    const repeated = broadcasted(root, [this.#size, ...root.shape]);
    const batch = withPackedItems(repeated, root.isDense() ? 'C' : 'F');
    batch.storage.retain();
    this.#replaced.set(root.storage, batch.storage);
    this.#batches.set(root, batch);
    return this.batchOf(view) as View;
  }
}
