import { runWatched } from '../batching/run-watched.js';
import { isInexact } from '../core/dtype.js';
import { fail } from '../core/errors.js';
import { type NDArray, viewOf } from '../core/ndarray.js';
import type { View } from '../core/view.js';
import { closeScope, openScope, wrap } from '../memory/scope.js';
import { Tree, viewsOf } from '../ops/support/trees.js';
import { DERIVATIVES } from './rules/table.js';
import { pullBack } from './tape/backward.js';
import type { Variable } from './tape/step.js';
import type { Through } from './tape/steps.js';
import { Tape } from './tape/tape.js';

export type Differentiable = (...args: never[]) => unknown;

/** One run of a function on a tape. The caller must `release` it, or leave it to the collector. */
export class Recording {
  /** What the function returned. */
  readonly result: unknown;
  /** The arrays in it that are differentiated. */
  readonly outputs: readonly NDArray[];
  readonly #tape = new Tape(DERIVATIVES, through);
  readonly #arguments: Tree[];
  readonly #inputs: Variable[] = [];
  readonly #outputs: (Variable | undefined)[];

  /** `select` finds the outputs in the result, or throws. */
  constructor(
    fn: Differentiable,
    args: readonly unknown[],
    argnums: readonly number[],
    select: (result: unknown) => readonly NDArray[],
  ) {
    // Once it closes, only the saved values are left of what the function made.
    const mark = openScope();
    let kept: unknown;
    try {
      const given = [...args];
      this.#arguments = argnums.map((at) => new Tree(args[at], `argument ${at}`));
      this.#arguments.forEach((tree, at) => {
        given[argnums[at]] = tree.rebuild(
          viewsOf(tree).map((view, leaf) => this.#watch(view, tree.paths[leaf])),
        );
      });
      this.result = runWatched(this.#tape, fn, given);
      this.outputs = select(this.result);
      this.#outputs = this.outputs.map((output) => this.#tape.variableOf(viewOf(output)));
      kept = [this.result, this.outputs];
    } catch (error) {
      this.release();
      throw error;
    } finally {
      closeScope(mark, kept);
    }
  }

  /** For each differentiated argument, a tree of cotangents. There is one of those for each output. */
  pull(cotangents: readonly (NDArray | undefined)[], isLast: boolean): unknown[] {
    const seeds = cotangents.flatMap((seed, at): [Variable | undefined, NDArray][] =>
      seed ? [[this.#outputs[at], seed]] : [],
    );
    const leaves = pullBack(this.#tape.steps, seeds, this.#inputs, isLast);
    return this.#arguments.map((tree) => tree.rebuild(leaves.splice(0, tree.leaves.length)));
  }

  /** Lets `pull` be called later, whatever is written meanwhile. */
  outlive(): void {
    this.#tape.outlive(this.outputs.map(viewOf));
  }

  release(): void {
    this.#tape.release();
  }

  #watch(given: View, path: string): NDArray {
    if (!isInexact(given.dtype)) {
      const fault = `${path} is ${given.dtype.name}, which has no derivative`;
      fail('ERR_ND_DTYPE', `${fault}; cast it to a float, or leave it out of argnums`);
    }
    const [view, variable] = this.#tape.watch(given);
    this.#inputs.push(variable);
    return wrap(view);
  }
}

const through: Through = (formula, { inputs, wanted, cotangents }) => {
  const argnums = wanted.flatMap((isWanted, at) => (isWanted ? at : []));
  const recording = new Recording(formula, inputs, argnums, (result) => [result as NDArray].flat());
  try {
    const shares = recording.pull(cotangents, true) as NDArray[];
    return wanted.map((_, at) => shares[argnums.indexOf(at)]);
  } finally {
    recording.release();
  }
};
