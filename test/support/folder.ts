import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';

/** Gives paths in a folder that is new for each test. */
export function useFolder(): (name?: string) => string {
  let folder: string;
  beforeEach(() => {
    folder = mkdtempSync(join(tmpdir(), 'stridewise-'));
  });
  afterEach(() => rmSync(folder, { recursive: true }));
  return (name = '') => join(folder, name);
}
