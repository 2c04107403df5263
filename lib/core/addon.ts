import type { Addon } from '../../types/addon.js';
import { loadBinary } from './binary.js';
import { fail, show } from './errors.js';

const SIMD_LEVELS = ['sse2', 'avx2', 'avx512', 'neon'];

const cap = process.env.STRIDEWISE_SIMD;
if (cap && !SIMD_LEVELS.includes(cap)) {
  fail('ERR_ND_ARGUMENT', `STRIDEWISE_SIMD is ${show(cap)}; use one of ${SIMD_LEVELS.join(', ')}`);
}

export const addon = loadBinary() as Addon;
