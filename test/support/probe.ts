// Watches, and can choose, the paths and the teams of threads that the addon uses.

import { join } from 'node:path';
import type { Addon, Path, ProbeCounts } from '../../types/addon';

export const addon: Addon = require('node-gyp-build')(join(__dirname, '../..'));

interface Forcing {
  path?: Path;
  teams?: boolean;
}

/** The result of `run`, and what the addon did meanwhile. */
export function probe<T>(run: () => T, force: Forcing = {}): ProbeCounts & { result: T } {
  addon.testing.startProbe(force.path, force.teams ?? false);
  try {
    return { result: run(), ...addon.testing.stopProbe() };
  } catch (error) {
    addon.testing.stopProbe();
    throw error;
  }
}
