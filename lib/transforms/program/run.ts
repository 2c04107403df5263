// Runs a bound program, on this thread or as a job on the addon's.

import type { Fault, StopJob } from '../../../types/addon.js';
import { addon } from '../../core/addon.js';
import { reclaimAfter } from '../../memory/allocator.js';
import { watchAbort } from './abort.js';
import { Binding, type Placement } from './binding.js';
import type { Program } from './program.js';

function failure(program: Program, fault: Fault, first = 0): Error {
  reclaimAfter(fault);
  return program.errorFor(fault, first);
}

function runInstructions(program: Program, binding: Binding, first: number, end: number): void {
  const fault = addon.runProgram(program.wordsOf(first, end), binding.places, binding.handles);
  if (fault !== undefined) throw failure(program, fault, first);
}

/** `collect` takes the results from the binding. */
export function runNow<T>(
  program: Program,
  args: readonly Placement[],
  collect: (binding: Binding) => T,
): T {
  const binding = new Binding(program, args, 'now');
  try {
    const { instructions, indexedWrites } = program;
    let first = 0;
    // Only the indices can show that a write misses what a job is reading, so it stops for them.
    for (let at = 0; at < indexedWrites.length; at++) {
      const position = indexedWrites[at];
      if (!binding.isOutputClaimed(instructions[position])) continue;
      runInstructions(program, binding, first, position);
      binding.prepareIndexedWrite(instructions[position]);
      first = position;
    }
    runInstructions(program, binding, first, instructions.length);
    return collect(binding);
  } finally {
    binding.release();
  }
}

const pending = new Set<StopJob>();

/** Libraries tear themselves down at exit, which they must not do under a running job. */
function stopJobs(): void {
  for (const stop of pending) stop(false);
  for (const stop of pending) stop(true);
}

/** The job sees its inputs as they are now. Throws at once if they cannot be bound. */
export function runLater<T>(
  program: Program,
  args: readonly Placement[],
  collect: (binding: Binding) => T,
  signal?: AbortSignal,
): Promise<T> {
  const mustWait = pending.size >= Math.min(addon.getThreads(), addon.maxRunningJobs);
  const binding = new Binding(program, args, mustWait ? 'queuedJob' : 'job');
  return new Promise((resolve, reject) => {
    const abort = (): void => {
      stop(false);
      reject(signal?.reason);
    };
    // The addon holds this function, and through it the buffers, until the job has left them.
    const finish = (fault: Fault | undefined): void => {
      pending.delete(stop);
      if (pending.size === 0) process.off('exit', stopJobs);
      unwatch?.();
      try {
        if (signal?.aborted) reject(signal.reason);
        else if (fault !== undefined) reject(failure(program, fault));
        else resolve(collect(binding));
      } catch (error) {
        reject(error);
      } finally {
        binding.release();
      }
    };
    const stop = addon.startJob(program.words, binding.places, binding.handles, finish);
    if (pending.size === 0) process.on('exit', stopJobs);
    pending.add(stop);
    const unwatch = signal && watchAbort(signal, abort);
  });
}
