// Runs jest, with the arguments given, at each SIMD level of this machine, or only at the one that
// STRIDEWISE_SIMD names.
import { require, runTool } from './support/project.mjs';

/** These are slow, and check the TypeScript layer, which is the same at every level. */
const AT_ONE_LEVEL = 'test/(types|docs|derivatives|batching)/';

/** @type {{ simd: string, simdLevels: string[] }} */
const { simd, simdLevels } = require('stridewise').info();
if (!simdLevels.includes(simd)) throw new Error(`${simd} is not among [${simdLevels}]`);

for (const level of process.env.STRIDEWISE_SIMD ? [simd] : simdLevels) {
  console.log(`\nSIMD level: ${level}`);
  const env = { ...process.env, STRIDEWISE_SIMD: level };
  const skipped =
    level === simd ? [] : [`--testPathIgnorePatterns=${AT_ONE_LEVEL}`, '--passWithNoTests'];
  runTool('jest/bin/jest', [...process.argv.slice(2), ...skipped], { env });
}
