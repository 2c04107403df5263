// Compiles a static OpenBLAS, with OpenMP, for MinGW. conda-forge's Windows build is a DLL of 28 MB
// that needs Microsoft's runtime and starts threads of its own.
import { execFile } from 'node:child_process';
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { availableParallelism } from 'node:os';
import path from 'node:path';
import { promisify } from 'node:util';
import { fromRoot, run } from '../support/project.mjs';
import { unpackSources } from './debian.mjs';
import { MINGW } from './toolchains.mjs';

/** @param {string} name */
const tool = (name) => MINGW + name;

const FORTRAN = tool('gfortran-posix');

/** @param {string} source */
function buildOpenBlas(source) {
  // Every file includes windows.h, which takes a second without these.
  const lean = 'WIN32_LEAN_AND_MEAN NOGDI NOUSER NOSERVICE NOMCX NOIME _X86INTRIN_H_INCLUDED';
  const flags = [
    '-O2 -w -ffunction-sections -Wa,-muse-unaligned-vector-move',
    // cmake/blas.cmake reads the version from a string, which an inlined copy would cut to pieces.
    '-fno-builtin-strcpy',
    ...lean.split(' ').map((name) => `-D${name}`),
  ];
  const settings = {
    CC: tool('gcc-posix'),
    FC: FORTRAN,
    AR: tool('ar'),
    RANLIB: tool('ranlib'),
    HOSTCC: 'gcc',
    // OpenBLAS reads Debian's version, "12-posix", as older than GCC 4. It would leave out AVX2,
    // and return floats as g77 did, which gives LAPACK wrong numbers.
    F_COMPILER: 'GFORTRAN',
    GCCVERSIONGTEQ4: 1,
    GCCVERSIONGT4: 1,
    GCCVERSIONCHECK: 111,
    COMMON_OPT: flags.join(' '),
    TARGET: 'PRESCOTT',
    DYNAMIC_ARCH: 1,
    DYNAMIC_LIST: 'HASWELL',
    USE_OPENMP: 1,
    USE_THREAD: 1,
    NUM_THREADS: 128,
    NO_CBLAS: 1,
    NO_EXPRECISION: 1,
    FIXED_LIBNAME: 1,
  };
  const variables = Object.entries(settings).map(([name, value]) => `${name}=${value}`);
  run('make', ['-s', `-j${availableParallelism()}`, ...variables, 'libs'], { cwd: source });
}

/**
 * @param {string} file An object or an archive.
 * @param {string} which An option of nm.
 * @returns {Promise<string[]>} Its Fortran routines, without their underscore.
 */
async function routinesOf(file, which) {
  const { stdout } = await promisify(execFile)(tool('nm'), [which, file], { maxBuffer: 1e8 });
  return Array.from(stdout.matchAll(/ [TU] (\w+)_$/gm), ([, name]) => `${name}`);
}

/** @returns {string[]} The routines that the kernels declare. */
export function calledRoutines() {
  const kernels = fromRoot('native/kernels');
  const declarations = readdirSync(kernels, { recursive: true, encoding: 'utf8' })
    .filter((file) => /\.(cpp|h)$/.test(file))
    .map((file) => readFileSync(path.join(kernels, file), 'utf8'))
    .flatMap((text) => [...text.matchAll(/^STRIDEWISE_ROUTINE\(\w+, (\w+), (\w+)\)/gm)]);
  return declarations
    .flatMap(([, real, complex]) => [`s${real}`, `d${real}`, `c${complex}`, `z${complex}`])
    .sort();
}

/**
 * Debian's OpenBLAS comes without the reference LAPACK. This adds the quarter of it that is called.
 * @param {string} source
 * @param {string} archive
 */
async function addLapack(source, archive) {
  /** @type {string[]} */
  const objects = [];

  /**
   * @param {string} name
   * @returns {Promise<string[]>} The routines that it calls.
   */
  async function compile(name) {
    const file = ['SRC', 'INSTALL']
      .flatMap((folder) => ['f', 'F', 'f90', 'F90'].map((end) => `${folder}/${name}.${end}`))
      .find((candidate) => existsSync(path.join(source, candidate)));
    // Such as slamc3, which is in slamch.f. The linker will report one that is really missing.
    if (!file) return [];
    const object = path.join(source, `${name}.o`);
    objects.push(object);
    // Without -frecursive, large local arrays are static, and so shared between threads.
    const options = ['-O2', '-frecursive', '-c', file, '-o', object];
    if (!existsSync(object)) await promisify(execFile)(FORTRAN, options, { cwd: source });
    return routinesOf(object, '--undefined-only');
  }

  const present = new Set(await routinesOf(archive, '--defined-only'));
  for (const module of ['la_constants', 'la_xisnan']) await compile(module);
  const wanted = calledRoutines();
  while (wanted.length > 0) {
    const batch = [...new Set(wanted.splice(0, 64))].filter((name) => !present.has(name));
    for (const name of batch) present.add(name);
    wanted.push(...(await Promise.all(batch.map(compile))).flat());
  }
  run(tool('ar'), ['rs', archive, ...objects]);
}

/**
 * @param {string} folder
 * @returns {Promise<{ archive: string, licences: string[] }>}
 */
export async function compileOpenBlasForWindows(folder) {
  const [openblas, lapack] = [path.join(folder, 'openblas'), path.join(folder, 'lapack')];
  const archive = path.join(openblas, 'libopenblas.a');
  if (!existsSync(lapack)) unpackSources(folder, 'openblas', 'lapack');
  // The last file that make writes.
  if (!existsSync(path.join(openblas, 'lib.grd'))) buildOpenBlas(openblas);
  await addLapack(lapack, archive);
  return { archive, licences: [openblas, lapack].map((source) => path.join(source, 'LICENSE')) };
}
