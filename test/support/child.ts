// Runs a script in a process of its own.

import { spawnSync } from 'node:child_process';

export interface ChildOptions {
  args?: string[];
  /** Added to the environment; `undefined` removes a variable. */
  env?: Record<string, string | undefined>;
  /** A command that is given node and its arguments to run, such as `taskset`. */
  launcher?: string[];
}

/** What it printed. Throws unless it ends by itself, with status 0 and nothing on stderr. */
export function runScript(script: string, options: ChildOptions = {}): string {
  const { args = [], env = {}, launcher = [] } = options;
  const [command, ...rest] = [...launcher, process.execPath, script, ...args];
  const { status, signal, stdout, stderr } = spawnSync(command, rest, {
    encoding: 'utf8',
    env: { ...process.env, OMP_NUM_THREADS: undefined, ...env },
    timeout: process.env.STRIDEWISE_EMULATOR ? 1_500_000 : 150_000,
  });
  if (status !== 0 || stderr !== '') {
    throw new Error(`${script} ${args.join(' ')} ended with ${signal ?? status}:\n${stderr}`);
  }
  return stdout;
}

/** A scenario is a script that prints JSON. */
export function runScenario<Output>(script: string, options: ChildOptions = {}): Output {
  return JSON.parse(runScript(script, options));
}
