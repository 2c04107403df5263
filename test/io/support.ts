import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';

/** Gives paths in a folder that is new for each test. */
export function useFolder(): (name?: string) => string {
  let folder: string;
  beforeEach(() => {
    folder = mkdtempSync(join(tmpdir(), 'stridewise-io-'));
  });
  afterEach(() => rmSync(folder, { recursive: true }));
  return (name = '') => join(folder, name);
}

export function expectRejection(
  promise: Promise<unknown>,
  code: string,
  message: RegExp = /./,
): Promise<void> {
  return expect(promise).rejects.toMatchObject({ code, message: expect.stringMatching(message) });
}
