import { join } from 'node:path';
import type { Addon } from '../../types/addon.js';
import { fail, show } from './errors.js';

const SIMD_LEVELS = ['sse2', 'avx2', 'avx512', 'neon'];

const cap = process.env.STRIDEWISE_SIMD;
if (cap && !SIMD_LEVELS.includes(cap)) {
  fail('ERR_ND_ARGUMENT', `STRIDEWISE_SIMD is ${show(cap)}; use one of ${SIMD_LEVELS.join(', ')}`);
}

// This code runs from the bundle in dist/.
export const addon: Addon = require('node-gyp-build')(join(__dirname, '..'));
