import { join } from 'node:path';
import * as nd from 'stridewise';
import { version } from '../../package.json';
import { runScenario } from '../support/child';

const scenario = (name: string) => join(__dirname, 'scenarios', `${name}.mjs`);

const infoAt = (level: string | undefined) =>
  runScenario<{ simd: string; last: number }>(scenario('info'), {
    env: { STRIDEWISE_SIMD: level },
  });

test('import and require give one instance', () => {
  expect(runScenario(scenario('one-instance'))).toEqual({
    different: [],
    sum: 2,
    afterScope: 'ERR_ND_DISPOSED',
  });
});

test('info names the version, the SIMD level and the thread count', () => {
  expect(nd.info()).toMatchObject({
    version,
    simd: expect.stringMatching(/^(sse2|avx2|avx512|neon)$/),
    threads: nd.getNumThreads(),
  });
});

describe('STRIDEWISE_SIMD', () => {
  const levels = process.arch === 'arm64' ? ['neon'] : ['sse2', 'avx2', 'avx512'];

  test('caps the level, and never raises it', () => {
    const best = levels.indexOf(infoAt(undefined).simd);
    for (const [i, level] of levels.entries()) {
      expect(infoAt(level)).toMatchObject({ simd: levels[Math.min(i, best)], last: 1e6 });
    }
  });

  test('counts as unset when empty', () => {
    expect(infoAt('').simd).toBe(infoAt(undefined).simd);
  });
});
