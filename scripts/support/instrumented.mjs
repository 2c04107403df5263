// The build that the sanitizers and the fuzzer share, which cmake/sanitizers.cmake defines.
import { execFileSync, spawnSync } from 'node:child_process';
import { mkdirSync, readdirSync, readFileSync, rmSync } from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { fromRoot, require, root, run, runTool } from './project.mjs';

const COMPILER = 'clang++-19';

/** @param {string[]} parts */
export const fromBuild = (...parts) => fromRoot('build/instrumented', ...parts);

/** @param {string[]} targets */
export function build(...targets) {
  runTool('cmake-js/bin/cmake-js', [
    'configure',
    `--out=${fromBuild()}`,
    `--CDCMAKE_CXX_COMPILER=${COMPILER}`,
    '--CDSTRIDEWISE_SANITIZE=ON',
    '--CDSTRIDEWISE_QUICK=ON',
    '--log-level=error',
  ]);
  run('cmake', ['--build', fromBuild(), '--target', ...targets]);
}

/** @param {string} name A file of the compiler's. */
export const compilerFile = (name) =>
  execFileSync(COMPILER, [`-print-file-name=${name}`], { encoding: 'utf8' }).trim();

export const ASAN_OPTIONS = [
  // Node frees little as it exits.
  'detect_leaks=0',
  // A request that is too large must throw.
  'allocator_may_return_null=1',
  // The addon has an operator new of its own, which calls malloc.
  'alloc_dealloc_mismatch=0',
  'new_delete_type_mismatch=0',
].join(':');

/**
 * Runs jest on the instrumented addon. If a test fails or a sanitizer reports, so does this process.
 * @param {string[]} args
 * @param {Record<string, string>} [env]
 */
export function runInstrumentedTests(args, env) {
  run(process.execPath, [fromRoot('scripts/build-js.mjs')]);
  // Reports go to files, since a test may start a process and hide its output.
  const logs = fromBuild('logs');
  rmSync(logs, { recursive: true, force: true });
  mkdirSync(logs);
  const logPath = `log_path=${path.join(logs, 'report')}`;
  // A memory limit makes jest use a worker process, so a report ends one file and not the run.
  const jest = [require.resolve('jest/bin/jest'), '--workerIdleMemoryLimit=2GB'];
  const { status, signal } = spawnSync(
    process.execPath,
    [...jest, '--testTimeout=600000', ...args],
    {
      cwd: root,
      stdio: 'inherit',
      env: {
        ...process.env,
        ...env,
        STRIDEWISE_PREBUILD: fromBuild(),
        LD_PRELOAD: compilerFile(`libclang_rt.asan-${os.machine()}.so`),
        ASAN_OPTIONS: `${ASAN_OPTIONS}:malloc_context_size=5:${logPath}`,
        UBSAN_OPTIONS: `print_stacktrace=1:${logPath}`,
      },
    },
  );
  const reports = readdirSync(logs)
    .map((name) => readFileSync(path.join(logs, name), 'utf8'))
    .filter((log) => /ERROR|runtime error/.test(log));
  for (const report of reports) console.error(report);
  if (signal) console.error(`jest was killed by ${signal}.`);
  if (status !== 0 || reports.length > 0) process.exit(1);
}
