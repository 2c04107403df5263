import { type DTypeInfo, dtypes } from '../core/dtype.js';
import { fail, failReceiver } from '../core/errors.js';
import { type ArrayLike, type NDArray, viewOf } from '../core/ndarray.js';
import { widenHalf } from '../core/promotion.js';
import type { View } from '../core/view.js';
import { wrap } from '../memory/scope.js';
import { where } from '../ops/elementwise/where.js';
import { toNonNegative, toNumber } from '../ops/support/arguments.js';
import { copyInto } from '../primitives/support/assign.js';
import { castTo } from '../primitives/support/copy.js';
import { stack } from '../primitives/support/stack.js';
import { namingErrors, op } from '../runtime/op.js';
import { watchers } from '../runtime/reading.js';
import { compile } from '../transforms/compile.js';
import { ParameterTree } from './parameters.js';
import type { Rule, Update } from './rule.js';
import { State } from './state.js';

/** The same lists and objects as `P`, with anything that stands for an array in place of each array. */
type GradientsOf<P> = P extends NDArray
  ? ArrayLike
  : P extends object
    ? { readonly [K in keyof P]: GradientsOf<P[K]> }
    : P;

/** What `sgd`, `adam` and `adamw` return. `P` is the type of the parameters. */
export interface Optimizer<P = unknown> {
  /** The learning rate. Set it between steps: a compiled step sees the change with no new trace. */
  lr: number;
  /** Updates the parameters in place. `grads` has their form, as the result of `grad` does. */
  step(grads: GradientsOf<P>): void;
  /** Copies of the step count, `lr` and the running averages, in a flat record that `save` takes. */
  stateDict(): Record<string, NDArray>;
  /** Takes on the values from `stateDict` of an optimiser that was made in the same way. */
  loadStateDict(state: Readonly<Record<string, NDArray>>): void;
}

interface Entry {
  readonly parameter: NDArray;
  readonly buffers: Record<string, NDArray>;
  /** A half-precision parameter before it was rounded. */
  readonly unrounded: NDArray | undefined;
}

/** In a trace, these would happen once and not at each call. */
function requirePlainCode(what: string): void {
  if (stack.top === undefined) return;
  fail('ERR_ND_TRACE', `cannot ${what} inside compile, offload, grad or vmap; do that outside`);
}

const cast = (x: NDArray, dtype: DTypeInfo): NDArray => wrap(castTo(viewOf(x), dtype));

function advance(
  { parameter, buffers, unrounded }: Entry,
  gradient: NDArray,
  update: Update<string>,
): void {
  const { dtype } = viewOf(parameter);
  // A half type would round most updates to nothing, and Adam's `eps` to zero.
  const working = widenHalf(dtype);
  let value = cast(parameter, working);
  // An element that the user has written since the last step starts from what was written.
  if (unrounded)
    value = where(cast(cast(unrounded, dtype), working).equal(value), unrounded, value);
  const next = viewOf(update(value, cast(gradient, working), buffers));
  if (unrounded) copyInto(viewOf(unrounded), next);
  copyInto(viewOf(parameter), next);
}

/** An optimiser that follows a rule. Whatever varies is in arrays, which a trace reads at each call. */
export class RuleOptimizer<P> implements Optimizer<P> {
  readonly #parameters: ParameterTree;
  readonly #rule: Rule;
  readonly #state = new State();
  readonly #lr: NDArray;
  readonly #count: NDArray;
  readonly #entries: Entry[];
  readonly #compiledStep = compile((...gradients: NDArray[]) => this.#traceStep(gradients));

  constructor(params: P, lr: number, rule: Rule) {
    requirePlainCode('make an optimiser');
    this.#parameters = new ParameterTree(params);
    this.#rule = rule;
    this.#count = this.#state.add('step', [], dtypes.int64);
    this.#lr = this.#state.add('lr', [], dtypes.float64);
    this.#lr.fill(lr);
    const { arrays, places } = this.#parameters;
    this.#entries = arrays.map((parameter, at) => this.#entryFor(parameter, places[at]));
  }

  static #own(self: unknown): RuleOptimizer<unknown> {
    if (typeof self === 'object' && self !== null && #state in self) return self;
    return failReceiver('an optimiser', self);
  }

  get lr(): number {
    return namingErrors('lr', () => {
      requirePlainCode('read the learning rate');
      return toNumber(RuleOptimizer.#own(this).#lr, 'lr');
    });
  }

  set lr(value: number) {
    namingErrors('lr', () => {
      requirePlainCode('set the learning rate');
      RuleOptimizer.#own(this).#lr.fill(toNonNegative(value, 'the learning rate'));
    });
  }

  step(...args: [grads: unknown]): void {
    RuleOptimizer.#step(this, ...args);
  }

  stateDict(...args: []): Record<string, NDArray> {
    return RuleOptimizer.#stateDict(this, ...args);
  }

  loadStateDict(...args: [state: unknown]): void {
    RuleOptimizer.#loadStateDict(this, ...args);
  }

  static readonly #step = op('step', (receiver: unknown, grads: unknown): void => {
    const self = RuleOptimizer.#own(receiver);
    if (watchers.length > 0) {
      const fault = `it updates the parameters in place, so it cannot be used inside ${watchers[0].name}`;
      fail('ERR_ND_TRACE', `${fault}; call it outside`);
    }
    self.#compiledStep(...self.#parameters.gradientsIn(grads));
  });

  static readonly #stateDict = op('stateDict', (receiver: unknown) =>
    RuleOptimizer.#own(receiver).#state.copies(),
  );

  static readonly #loadStateDict = op('loadStateDict', (receiver: unknown, saved: unknown) => {
    const state = RuleOptimizer.#own(receiver).#state;
    requirePlainCode('load a state');
    const matched = state.match(saved);
    for (const name of ['step', 'lr']) {
      toNonNegative(wrap(matched.get(name) as View), `'${name}' of the state`);
    }
    state.assign(matched);
  });

  #entryFor(parameter: NDArray, place: string): Entry {
    const { shape, dtype } = viewOf(parameter);
    const working = widenHalf(dtype);
    const add = (name: string): NDArray => this.#state.add(`${name}${place}`, shape, working);
    return {
      parameter,
      buffers: Object.fromEntries(this.#rule.buffers.map((name) => [name, add(name)])),
      unrounded: working === dtype ? undefined : add('unrounded'),
    };
  }

  #traceStep(gradients: readonly NDArray[]): void {
    const step = cast(this.#count.add(1, { out: this.#count }), dtypes.float64);
    const updates = new Map<DTypeInfo, Update<string>>();
    for (const { parameter } of this.#entries) {
      const dtype = widenHalf(viewOf(parameter).dtype);
      if (updates.has(dtype)) continue;
      updates.set(
        dtype,
        this.#rule.begin(this.#lr, step, (scalar) => cast(scalar, dtype)),
      );
    }
    this.#entries.forEach((entry, at) => {
      const update = updates.get(widenHalf(viewOf(entry.parameter).dtype));
      advance(entry, gradients[at], update as Update<string>);
    });
  }
}
