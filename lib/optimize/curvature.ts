// What L-BFGS remembers of a function's second derivatives: its last few steps, and how each changed
// the gradient.

import type { Box } from './box.js';
import type { Point } from './line-search.js';
import { addScaled, dot, norm } from './vectors.js';

interface Pair {
  readonly step: Float64Array;
  readonly change: Float64Array;
  /** The dot product of the two. */
  readonly product: number;
}

const MAX_PAIRS = 10;

function pick(values: Float64Array, indices: readonly number[]): Float64Array {
  if (indices.length === values.length) return values;
  const picked = new Float64Array(indices.length);
  for (let at = 0; at < indices.length; at++) picked[at] = values[indices[at]];
  return picked;
}

function restrict(pair: Pair, indices: readonly number[]): Pair {
  if (indices.length === pair.step.length) return pair;
  const [step, change] = [pick(pair.step, indices), pick(pair.change, indices)];
  return { step, change, product: dot(step, change) };
}

/** The two-loop recursion, which multiplies by the estimate of the inverse Hessian. */
function divideByCurvature(vector: Float64Array, pairs: readonly Pair[], scale: number): void {
  const weights = new Float64Array(pairs.length);
  for (let at = pairs.length - 1; at >= 0; at--) {
    weights[at] = dot(pairs[at].step, vector) / pairs[at].product;
    addScaled(vector, -weights[at], pairs[at].change);
  }
  for (let at = 0; at < vector.length; at++) vector[at] *= scale;
  pairs.forEach(({ step, change, product }, at) => {
    addScaled(vector, weights[at] - dot(change, vector) / product, step);
  });
}

/** The gradient, without the elements that only press against a bound. */
export function freeGradient({ x, gradient }: Point, box: Box): Float64Array {
  const free = new Float64Array(x.length);
  for (let at = 0; at < x.length; at++) {
    if (!box.blocks(at, x[at], -gradient[at])) free[at] = gradient[at];
  }
  return free;
}

export class Curvature {
  #pairs: Pair[] = [];
  /** The length of a step for each unit of gradient, where the pairs say nothing. */
  #scale: number | undefined;

  get isEmpty(): boolean {
    return this.#pairs.length === 0;
  }

  get #lastStepLength(): number {
    const last = this.#pairs.at(-1);
    return last ? norm(last.step) : 1;
  }

  forget(): void {
    this.#pairs = [];
    this.#scale = undefined;
  }

  learn(from: Point, to: Point): void {
    const [step, change] = [to.x.slice(), to.gradient.slice()];
    addScaled(step, -1, from.x);
    addScaled(change, -1, from.gradient);
    if (this.#pairs.push({ step, change, product: dot(step, change) }) > MAX_PAIRS) {
      this.#pairs.shift();
    }
  }

  /**
   * Elements that a plain gradient step takes to a bound get that step. The others get a quasi-Newton
   * step, from the curvature among themselves.
   */
  direction(point: Point, box: Box): Float64Array {
    const { x, gradient } = point;
    const scale = this.#scale ?? this.#lastStepLength / norm(freeGradient(point, box));
    const direction = new Float64Array(x.length);
    const free: number[] = [];
    for (let at = 0; at < x.length; at++) {
      direction[at] = -scale * gradient[at];
      if (!box.blocks(at, x[at] + direction[at], direction[at])) free.push(at);
    }
    // A pair that curves downwards would make the step climb.
    const pairs = this.#pairs.map((pair) => restrict(pair, free)).filter((x) => x.product > 0);
    const latest = pairs.at(-1);
    this.#scale = undefined;
    if (latest === undefined) return direction;
    const length = norm(latest.change);
    this.#scale = latest.product / length / length;
    const newton = pick(gradient, free).slice();
    divideByCurvature(newton, pairs, this.#scale);
    for (let at = 0; at < free.length; at++) direction[free[at]] = -newton[at];
    return direction;
  }
}
