// The iteration of L-BFGS within bounds, and when it ends.

import { Curvature, freeGradient } from './curvature.js';
import { type Point, type Problem, searchLine } from './line-search.js';
import { largestMagnitude } from './vectors.js';

export interface Limits {
  readonly maxIterations: number;
  readonly tolerance: number;
}

interface Outcome {
  readonly point: Point;
  readonly iterations: number;
  readonly converged: boolean;
}

/**
 * After this many iterations that better neither the value nor the gradient, only noise is left. A
 * search that has been slow so far gets longer.
 */
const patienceAfter = (iterations: number): number => Math.max(30, iterations / 4);
/** About 4,000 units in the last place. */
const NUDGE = 2 ** -40;
const GOLDEN_RATIO = 1.618033988749895;

/**
 * Whether each element of the gradient is within the tolerance, or as small as the rounding of `x`
 * lets it be. Each slight nudge then changes it by many times its size. At a kink, only the first does.
 */
function isAtRoundingLimit({ box, evaluate }: Problem, point: Point, tolerance: number): boolean {
  const free = freeGradient(point, box);
  // Uneven, so that the effects of neighbouring elements do not cancel.
  const nudge = point.x.map((x, at) => Math.abs(x) * (1 + ((at * GOLDEN_RATIO) % 1)));
  const downhill = nudge.map((length, at) => -Math.sign(free[at]) * length);
  const [near, far] = [NUDGE, 2 * NUDGE].map((step) =>
    evaluate(box.along(point.x, downhill, step)),
  );
  if (!near.isFinite || !far.isFinite) return false;
  const noiseIn = (at: number): number => Math.abs(far.gradient[at] - near.gradient[at]) / 64;
  return free.every((each, at) => Math.abs(each) <= Math.max(tolerance, noiseIn(at)));
}

export function lbfgs(problem: Problem, x0: Float64Array, limits: Limits): Outcome {
  const { box } = problem;
  const { maxIterations, tolerance } = limits;
  let point = problem.evaluate(x0.map((x, at) => box.clamp(at, x)));
  if (!point.isFinite) return { point, iterations: 0, converged: false };
  let steepness = largestMagnitude(freeGradient(point, box));
  // Otherwise a function in small units would pass at its start.
  const goal = tolerance * Math.min(1, steepness);
  const curvature = new Curvature();
  const best = { value: point.value, steepness, iteration: 0 };
  let iterations = 0;
  while (steepness > goal && iterations - best.iteration < patienceAfter(best.iteration)) {
    if (iterations === maxIterations) return { point, iterations, converged: false };
    const next = searchLine(problem, point, curvature.direction(point, box));
    if (next === undefined) {
      if (curvature.isEmpty) break;
      curvature.forget();
      continue;
    }
    curvature.learn(point, next);
    point = next;
    steepness = largestMagnitude(freeGradient(point, box));
    iterations++;
    if (point.value < best.value || steepness < best.steepness) best.iteration = iterations;
    best.value = Math.min(best.value, point.value);
    best.steepness = Math.min(best.steepness, steepness);
  }
  const converged = steepness <= tolerance || isAtRoundingLimit(problem, point, tolerance);
  return { point, iterations, converged };
}
