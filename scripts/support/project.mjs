// Paths of the project, and the running of its tools.
import { spawnSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import path from 'node:path';
import { fileURLToPath } from 'node:url';

export const root = fileURLToPath(new URL('../..', import.meta.url));

/** @param {string[]} parts */
export const fromRoot = (...parts) => path.join(root, ...parts);

/** @type {{ version: string, devDependencies: Record<string, string> }} */
export const manifest = JSON.parse(readFileSync(fromRoot('package.json'), 'utf8'));

export const require = createRequire(import.meta.url);

/**
 * Runs a program in the project's root. If it fails, so does this process.
 * @param {string} program
 * @param {string[]} args
 * @param {import('node:child_process').SpawnSyncOptions} [options]
 */
export function run(program, args, options) {
  const settings = { cwd: root, stdio: /** @type {const} */ ('inherit'), ...options };
  const { status, signal, error } = spawnSync(program, args, settings);
  if (error) console.error(`Could not run ${program}: ${error.message}`);
  if (signal) console.error(`\nKilled by ${signal}: ${[program, ...args].join(' ')}`);
  if (status !== 0) process.exit(status ?? 1);
}

/**
 * Runs a script from an installed package, such as `typescript/bin/tsc`.
 * @param {string} script
 * @param {string[]} args
 * @param {import('node:child_process').SpawnSyncOptions} [options]
 */
export function runTool(script, args, options) {
  run(process.execPath, [require.resolve(script), ...args], options);
}
