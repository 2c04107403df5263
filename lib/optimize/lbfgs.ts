// The iteration of L-BFGS within bounds, and when it ends.

import { Curvature, freeGradient } from './curvature.js';
import { type Point, type Problem, searchLine } from './line-search.js';
import { hasHiddenDescent, isAtRoundingLimit } from './probes.js';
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

export function lbfgs(problem: Problem, x0: Float64Array, limits: Limits): Outcome {
  const { box } = problem;
  const { maxIterations, tolerance } = limits;
  let point = problem.evaluate(x0.map((x, at) => box.clamp(at, x)));
  const start = point;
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
  const isFlat = steepness <= tolerance || isAtRoundingLimit(problem, point, tolerance);
  return { point, iterations, converged: isFlat && !hasHiddenDescent(problem, point, start) };
}
