// The transform behind `grad`. The function runs as usual, and the tape records a step for each call of
// a primitive that depends on what is differentiated.
//
// Arrays can be written, and variables cannot. So a write gives a new variable to the written view and
// to each array that it is a view of. Any other view of that memory gets one when it is next read.

import { Aliases, type Link } from '../../batching/aliases.js';
import { DECOMPOSITIONS } from '../../batching/decompositions.js';
import { isInexact } from '../../core/dtype.js';
import { fail, running } from '../../core/errors.js';
import { extentOf, isSameView } from '../../core/extent.js';
import { type NDArray, viewOf } from '../../core/ndarray.js';
import type { Storage } from '../../core/storage.js';
import type { View } from '../../core/view.js';
import { copyInto } from '../../primitives/support/assign.js';
import { checkOut } from '../../primitives/support/define.js';
import type { Call } from '../../primitives/support/primitive.js';
import { perform, type Transform, within } from '../../primitives/support/stack.js';
import { readOnly } from '../../primitives/support/views.js';
import type { Watcher } from '../../runtime/reading.js';
import { CONSTANT, type Derivative } from '../rule.js';
import { Footprints } from './footprints.js';
import { EXPOSED, SavedValues } from './saved.js';
import { type Step, type Variable, variableLike } from './step.js';
import { callStep, refusingStep, type Through, writeStep } from './steps.js';

const TWO_VIEWS =
  'the result depends on what was written to an array from outside the function, read through another view from outside; write to a copy() made inside';

const THROUGH_TYPED_ARRAY =
  'the result depends on what was written to a typed array, which JavaScript may have changed; write to a copy() made inside';

/** A storage that has held variables. */
interface Memory {
  /** It counts the writes. */
  version: number;
  /** The array that its variables are views of. */
  root: View;
}

export class Tape implements Transform, Watcher {
  readonly name = 'grad';
  readonly steps: Step[] = [];
  readonly #derivatives: ReadonlyMap<string, Derivative>;
  readonly #through: Through;
  readonly #aliases = new Aliases();
  readonly #values = new SavedValues();
  readonly #variables = new Map<View, [variable: Variable | undefined, version: number]>();
  readonly #memories = new Map<Storage, Memory>();
  readonly #arguments = new Set<Storage>();
  readonly #kept = new Set<Storage>();
  readonly #exposedArguments = new Footprints();
  readonly #exposedWrites = new Footprints();

  constructor(derivatives: ReadonlyMap<string, Derivative>, through: Through) {
    this.#derivatives = derivatives;
    this.#through = through;
  }

  /** A view to differentiate by. Any other view of the same memory is a constant. */
  watch(given: View): [View, Variable] {
    const [view, variable] = [readOnly(given), variableLike(given)];
    this.#arguments.add(view.storage);
    this.#exposedArguments.add(view);
    this.#variables.set(view, [variable, 0]);
    return [view, variable];
  }

  /** Nothing if the array is a constant. */
  variableOf(view: View): Variable | undefined {
    if (!isInexact(view.dtype)) return undefined;
    if (this.#exposedWrites.meets(view)) return this.#refuse(view, THROUGH_TYPED_ARRAY);
    const memory = this.#memories.get(view.storage);
    if (memory !== undefined && !view.storage.isPrivate) {
      return this.#refuse(
        view,
        `the result depends on an array that was computed inside, but ${EXPOSED}`,
      );
    }
    const isCurrent = (each: View): boolean =>
      this.#variables.get(each)?.[1] === (memory?.version ?? 0);
    const [links, start] = this.#aliases.lineageOf(view, isCurrent);
    let variable: Variable | undefined;
    if (isCurrent(start)) variable = this.#variables.get(start)?.[0];
    else if (memory !== undefined) {
      const isRoot = isSameView(start, memory.root);
      variable = isRoot ? this.#variables.get(memory.root)?.[0] : this.#refuse(start, TWO_VIEWS);
    }
    return links.reduceRight(
      (parent, link) => this.#record(link.call, [link.view], [parent])[0],
      variable,
    );
  }

  checkRead(view: View, isSetting: boolean): void {
    if (!isSetting || this.variableOf(view) === undefined) return;
    const cause = 'it takes this array as a plain number, which has no derivative';
    fail('ERR_ND_TRACE', `${cause}; pass it through stopGradient, or compute with it instead`);
  }

  noteKept(x: NDArray): void {
    this.#kept.add(viewOf(x).storage);
  }

  /** Copies the saved values that the caller could write to, before a later backward pass. */
  outlive(results: readonly View[]): void {
    const escaped = new Set([...this.#kept, ...results.map(({ storage }) => storage)]);
    for (const storage of this.#values.storages) {
      const isReachable = escaped.has(storage) || this.#aliases.rootOf(storage) === undefined;
      if (isReachable) this.#values.detach(storage, [0, storage.byteLength]);
    }
  }

  release(): void {
    for (const { saved } of this.steps.splice(0)) for (const each of saved) each.release();
  }

  handle(call: Call): View[] {
    const { primitive, inputs, attributes, out } = call;
    if (primitive.isView) {
      const results = this.#aliases.note(call, perform(call));
      if (!Aliases.isAlias(call, results))
        this.#recordNew(call, results, [this.variableOf(inputs[0])]);
      return results;
    }
    const variables = inputs.map((input) => this.variableOf(input));
    const isConstant = variables.every((variable) => variable === undefined);
    const decomposed = isConstant ? undefined : within(this, () => this.#decompose(call));
    if (decomposed !== undefined) return [decomposed];
    if (out === undefined) {
      const results = this.#aliases.note(call, perform(call));
      if (!isConstant) this.#recordNew(call, results, variables);
      return results;
    }
    if (isConstant || primitive.name === 'assign') return this.#write(call, out, variables);
    checkOut(out, primitive.results(inputs, attributes)[0]);
    const [result] = this.handle({ ...call, out: undefined });
    return [within(this, () => copyInto(out, result))];
  }

  #decompose(call: Call): View | undefined {
    const { name } = call.primitive;
    const derivative = this.#derivatives.get(name);
    if (typeof derivative !== 'object' || call.out !== undefined)
      return DECOMPOSITIONS.get(name)?.(call);
    return derivative.decompose?.(call as Call<never>);
  }

  #set(view: View, variable: Variable | undefined): void {
    this.#variables.set(view, [variable, this.#memories.get(view.storage)?.version ?? 0]);
  }

  #refuse(view: View, message: string): Variable {
    const variable = variableLike(view);
    this.steps.push(refusingStep([variable], message));
    return variable;
  }

  /** Adds the step of a call, and gives the variables of its results. */
  #record(
    call: Call,
    results: readonly View[],
    inputs: readonly (Variable | undefined)[],
  ): (Variable | undefined)[] {
    const derivative = this.#derivatives.get(call.primitive.name) ?? 'none has been written';
    const isConstant = derivative === CONSTANT || inputs.every((input) => input === undefined);
    const outputs = results.map((result) =>
      isConstant || !isInexact(result.dtype) ? undefined : variableLike(result),
    );
    results.forEach((result, at) => {
      this.#set(result, outputs[at]);
    });
    if (derivative === CONSTANT || outputs.every((output) => output === undefined)) return outputs;
    this.steps.push(
      typeof derivative === 'string'
        ? refusingStep(outputs, `${running.op} has no derivative: ${derivative}`)
        : callStep(call, results, [inputs, outputs], derivative, this.#values, this.#through),
    );
    return outputs;
  }

  #recordNew(
    call: Call,
    results: readonly View[],
    inputs: readonly (Variable | undefined)[],
  ): void {
    this.#record(call, results, inputs).forEach((variable, at) => {
      if (variable !== undefined)
        this.#memories.set(results[at].storage, { version: 0, root: results[at] });
    });
  }

  /** Keeps the saved values that lie where `out` does, or throws if they are not the function's own. */
  #makeWayFor(out: View): void {
    const { storage } = out;
    if (this.#aliases.rootOf(storage) !== undefined) {
      this.#values.detach(storage, extentOf(out));
      return;
    }
    if (this.#arguments.has(storage) || this.#exposedArguments.meets(out)) {
      fail('ERR_ND_TRACE', 'it writes to an array that is being differentiated; write to a copy()');
    }
    const [spoilt] = this.#values.within(storage, extentOf(out));
    if (spoilt === undefined) return;
    const cause = `it writes over values that the derivative of ${spoilt.op} needs`;
    fail('ERR_ND_TRACE', `${cause}; write to a copy(), or write after the gradient is taken`);
  }

  /** For an assignment, or a call whose inputs are constants. */
  #write(call: Call, out: View, inputs: readonly (Variable | undefined)[]): View[] {
    this.#makeWayFor(out);
    const [links, root] = this.#aliases.lineageOf(out);
    const before = links.map((link) => this.variableOf(link.call.inputs[0]));
    const results = perform(call);
    const memory = this.#memories.get(out.storage);
    if (memory === undefined && inputs.every((input) => input === undefined)) return results;

    this.#exposedWrites.add(out);
    this.#memories.set(out.storage, { version: (memory?.version ?? 0) + 1, root });
    let [variable] = this.#record(call, results, inputs);
    links.forEach((link, at) => {
      variable = this.#afterWrite(link, before[at], variable);
      this.#set(link.call.inputs[0], variable);
    });
    return results;
  }

  /** The variable of the array that `view` is a view of, once `view` holds `part`. */
  #afterWrite(
    { call: origin, view }: Link,
    before?: Variable,
    part?: Variable,
  ): Variable | undefined {
    const [parent] = origin.inputs;
    if (before === undefined && part === undefined) return undefined;
    if (origin.primitive.name === 'reinterpret' && view.dtype !== parent.dtype) {
      return this.#refuse(parent, 'a write through a view of another dtype has no derivative');
    }
    const isAll = view.size === parent.size && view.dtype === parent.dtype;
    if (isAll && part === undefined) return undefined;
    const whole = variableLike(parent);
    this.steps.push(writeStep(origin, isAll, [before, part, whole]));
    return whole;
  }
}
