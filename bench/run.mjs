/** `npm run bench`: times stridewise beside NumPy and PyTorch. See `--help`. */

import './harness/environment.mjs';
import { parseArgs } from 'node:util';
import { startCopier } from './harness/copy.mjs';
import { loadGroups } from './harness/groups.mjs';
import { measureImport } from './harness/import-time.mjs';
import { FULL, measure, QUICK } from './harness/measure.mjs';
import { startPeer } from './harness/peer.mjs';
import { findPython } from './harness/python.mjs';
import { createReport } from './harness/report.mjs';
import { measureResident } from './harness/resident.mjs';

/** Chosen like groups, though they have no workloads and no peers. */
const MEMORY = 'memory';
const IMPORT = 'import';

const USAGE = `Usage: npm run bench -- [options]

  -g, --group NAME    run a file in bench/groups, "${MEMORY}" or "${IMPORT}"; may be repeated
  -f, --filter REGEX  run only the workloads whose names match
  -q, --quick         fewer and shorter rounds, and "${MEMORY}" and "${IMPORT}" only if named
      --odd           use each workload's other, odd sizes
      --markdown      print Markdown tables
  -l, --list          list the groups and their workloads

STRIDEWISE_PYTHON names a Python that has NumPy, SciPy and PyTorch. Without it, the first run
creates one from conda-forge with micromamba, mamba or conda.`;

/** @returns {Promise<void>} */
async function main() {
  const { values: flags } = parseArgs({
    options: {
      group: { type: 'string', short: 'g', multiple: true },
      filter: { type: 'string', short: 'f' },
      quick: { type: 'boolean', short: 'q' },
      odd: { type: 'boolean' },
      markdown: { type: 'boolean' },
      list: { type: 'boolean', short: 'l' },
      help: { type: 'boolean', short: 'h' },
    },
  });
  if (flags.help) return console.log(USAGE);

  const all = await loadGroups(flags.odd ?? false);
  const names = [...all.map(({ name }) => name), MEMORY, IMPORT];
  const chosen = flags.group?.flatMap((list) => list.split(','));
  const unknown = chosen?.find((name) => !names.includes(name));
  if (unknown !== undefined) throw new Error(`no group "${unknown}" among ${names.join(', ')}`);

  const filter = new RegExp(flags.filter ?? '', 'i');
  const groups = all
    .filter(({ name }) => chosen?.includes(name) ?? true)
    .map((group) => ({ ...group, workloads: group.workloads.filter((w) => filter.test(w.name)) }))
    .filter(({ workloads }) => workloads.length > 0);
  const extras = [MEMORY, IMPORT].filter(
    (name) => chosen?.includes(name) ?? !(flags.quick || flags.filter),
  );
  if (groups.length + extras.length === 0) throw new Error(`no workload matches ${filter}`);

  if (flags.list) {
    for (const { name, workloads } of groups) {
      console.log([name, ...workloads.map((workload) => workload.name)].join('\n  '));
    }
    return;
  }

  const report = createReport(flags.markdown ?? false);
  if (groups.length > 0) await runGroups(groups, flags.quick ? QUICK : FULL, report);
  if (extras.includes(MEMORY)) report.resident(measureResident());
  if (extras.includes(IMPORT)) report.importTime(measureImport());
}

/**
 * @param {import('./harness/groups.mjs').LoadedGroup[]} groups
 * @param {import('./harness/measure.mjs').Schedule} schedule
 * @param {import('./harness/report.mjs').Report} report
 * @returns {Promise<void>}
 */
async function runGroups(groups, schedule, report) {
  const python = findPython();
  const [numpy, torch] = await Promise.all([
    startPeer(python, 'numpy'),
    startPeer(python, 'torch'),
  ]);
  const copier = startCopier();
  try {
    report.machine(numpy.version, torch.version);
    for (const group of groups) {
      const table = report.group(group);
      for (const workload of group.workloads) {
        table.add(workload, await measure(group, workload, schedule, { numpy, torch, copier }));
      }
      table.end();
    }
  } finally {
    for (const side of [numpy, torch, copier]) side.stop();
  }
}

main().catch((/** @type {Error} */ error) => {
  console.error(`bench: ${error.message}`);
  if (error.cause) console.error(error.cause);
  process.exit(1);
});
