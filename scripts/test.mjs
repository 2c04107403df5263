// Runs jest, with the arguments given, at each SIMD level of this machine, or only at the one that
// STRIDEWISE_SIMD names.
import { require, runTool } from './support/project.mjs';

/** @type {{ simd: string, simdLevels: string[] }} */
const { simd, simdLevels } = require('stridewise').info();
if (!simdLevels.includes(simd)) throw new Error(`${simd} is not among [${simdLevels}]`);

for (const level of process.env.STRIDEWISE_SIMD ? [simd] : simdLevels) {
  console.log(`\nSIMD level: ${level}`);
  const env = { ...process.env, STRIDEWISE_SIMD: level };
  // The type checker is slow, and gives the same answer at every level.
  const skipped =
    level === simd ? [] : ['--testPathIgnorePatterns=test/types/', '--passWithNoTests'];
  runTool('jest/bin/jest', [...process.argv.slice(2), ...skipped], { env });
}
