/** The first call of a workload in a new process, once the library and the inputs are loaded. */

import { execFileSync } from 'node:child_process';
import { fileURLToPath } from 'node:url';
import { evaluateResult } from './evaluate.mjs';
import { median } from './figures.mjs';
import { loadGroup } from './groups.mjs';
import { makeInputs } from './inputs.mjs';
import { toArrays } from './ours.mjs';
import { timeFirstPeerCall } from './peer.mjs';
import { comeToRest } from './turn.mjs';

const SCRIPT = fileURLToPath(import.meta.url);

/**
 * @param {import('./groups.mjs').LoadedGroup} group
 * @param {import('./groups.mjs').Workload} workload
 * @param {Record<string, import('./inputs.mjs').RawArray>} inputs
 * @param {number} processes How many each side starts.
 * @returns {Promise<{ ours: number, numpy: number }>} Median seconds.
 */
export async function measureFirstCalls(group, workload, inputs, processes) {
  const request = JSON.stringify([group.name, group.odd, workload.name]);
  const ours = [];
  const numpy = [];
  for (let i = 0; i < processes; i++) {
    ours.push(Number(execFileSync(process.execPath, [SCRIPT, request], { encoding: 'utf8' })));
    numpy.push(await timeFirstPeerCall('numpy', workload, inputs));
  }
  return { ours: median(ours), numpy: median(numpy) };
}

/**
 * @param {[group: string, odd: boolean, workload: string]} request
 * @returns {Promise<number>} Seconds.
 */
async function timeOurFirstCall([group, odd, name]) {
  const { workloads } = await loadGroup(group, odd);
  const [workload] = workloads.filter((candidate) => candidate.name === name);
  const inputs = { ...toArrays(makeInputs(workload.inputs)), ...workload.constants };
  await comeToRest();
  const start = performance.now();
  evaluateResult(workload.ours(inputs, workload.setup?.(inputs)));
  return (performance.now() - start) / 1000;
}

if (process.argv[1] === SCRIPT) {
  process.stdout.write(String(await timeOurFirstCall(JSON.parse(process.argv[2]))));
}
