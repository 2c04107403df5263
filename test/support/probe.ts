// Watches, and can choose, the paths and the teams of threads that the addon uses.

import { join } from 'node:path';
import * as nd from 'stridewise';
import type { Addon, Path, ProbeCounts } from '../../types/addon';

export const addon: Addon = require('node-gyp-build')(join(__dirname, '../..'));

interface Forcing {
  path?: Path;
  teams?: boolean;
  dots?: boolean;
}

/** Computes the arrays in `result`, alone or in lists and objects, if they are deferred. */
export function evaluated<T>(result: T): T {
  if (nd.isNDArray(result)) nd.evaluate(result);
  else if (Array.isArray(result)) result.forEach(evaluated);
  else if (result?.constructor === Object) Object.values(result).forEach(evaluated);
  return result;
}

/** The result of `run`, and what the addon did to compute it. */
export function probe<T>(run: () => T, force: Forcing = {}): ProbeCounts & { result: T } {
  addon.testing.startProbe(force.path, force.teams ?? false, force.dots ?? false);
  try {
    return { result: evaluated(run()), ...addon.testing.stopProbe() };
  } catch (error) {
    addon.testing.stopProbe();
    throw error;
  }
}
