/** `npm run bench`: times stridewise beside its peers. See `--help`. */

import './harness/environment.mjs';
import { parseArgs } from 'node:util';
import { EXTRAS } from './harness/extras.mjs';
import { describeInputs } from './harness/figures.mjs';
import { loadGroups } from './harness/groups.mjs';
import { FULL, measure, QUICK } from './harness/measure.mjs';
import { describeMachine, startTable } from './harness/report.mjs';
import { keepExtra, keepRow } from './harness/results.mjs';
import { startSides } from './harness/sides.mjs';
import { publish } from './publish/index.mjs';

const USAGE = `Usage: npm run bench -- [options]

  -g, --group NAME    run a file in bench/groups, "memory" or "import"; may be repeated
  -f, --filter REGEX  run only the workloads whose names match
  -q, --quick         fewer and shorter rounds, and "memory" and "import" only if named
      --odd           use each workload's other, odd sizes
      --no-js         leave out the JavaScript peers
      --publish       afterwards, rewrite the figures and the chart in the README and the docs
      --publish-only  do that from the kept results, and run nothing
  -l, --list          list the groups and their workloads

The latest result of each workload is kept in bench/.results.json, except under --odd or --no-js.

STRIDEWISE_PYTHON names a Python that has NumPy, SciPy, PyTorch and JAX. Without it, the first run
creates one from conda-forge with micromamba, mamba or conda. The JavaScript peers are installed
into bench/js-peers, with the newer Node that they run on.`;

/** @returns {Promise<void>} */
async function main() {
  const { values: flags } = parseArgs({
    options: {
      group: { type: 'string', short: 'g', multiple: true },
      filter: { type: 'string', short: 'f' },
      quick: { type: 'boolean', short: 'q' },
      odd: { type: 'boolean' },
      'no-js': { type: 'boolean' },
      publish: { type: 'boolean' },
      'publish-only': { type: 'boolean' },
      list: { type: 'boolean', short: 'l' },
      help: { type: 'boolean', short: 'h' },
    },
  });
  if (flags.help) return console.log(USAGE);
  if (flags['publish-only']) return publish();
  const keep = !(flags.odd || flags['no-js']);
  if (flags.publish && !keep) throw new Error('--publish does not go with --odd or --no-js');

  const all = await loadGroups(flags.odd ?? false);
  const names = [...all, ...EXTRAS].map(({ name }) => name);
  const chosen = flags.group?.flatMap((list) => list.split(','));
  const unknown = chosen?.find((name) => !names.includes(name));
  if (unknown !== undefined) throw new Error(`no group "${unknown}" among ${names.join(', ')}`);

  const filter = new RegExp(flags.filter ?? '', 'i');
  const groups = all
    .filter(({ name }) => chosen?.includes(name) ?? true)
    .map((group) => ({ ...group, workloads: group.workloads.filter((w) => filter.test(w.name)) }))
    .filter(({ workloads }) => workloads.length > 0);
  const extras = EXTRAS.filter(
    ({ name }) => chosen?.includes(name) ?? !(flags.quick || flags.filter),
  );
  if (groups.length + extras.length === 0) throw new Error(`no workload matches ${filter}`);

  if (flags.list) {
    for (const { name, workloads } of groups) {
      console.log([name, ...workloads.map((workload) => workload.name)].join('\n  '));
    }
    return;
  }

  if (groups.length > 0) {
    await runGroups(groups, flags.quick ? QUICK : FULL, { withJs: !flags['no-js'], keep });
  }
  for (const { name, title, run } of extras) {
    const sentence = run();
    console.log(`\n${title}\n${sentence}`);
    keepExtra(name, sentence);
  }
  if (flags.publish) await publish();
}

/**
 * @param {import('./harness/groups.mjs').LoadedGroup[]} groups
 * @param {import('./harness/measure.mjs').Schedule} schedule
 * @param {{ withJs: boolean, keep: boolean }} options
 * @returns {Promise<void>}
 */
async function runGroups(groups, schedule, { withJs, keep }) {
  const sides = await startSides(groups, withJs);
  const setUp = { machine: describeMachine(), ...sides.versions };
  console.log(`${Object.values(setUp).join('; ')}.`);
  try {
    for (const group of groups) {
      const table = startTable(group, withJs);
      for (const workload of group.workloads) {
        const timings = await measure(group, workload, schedule, sides);
        table.add(workload, timings);
        const row = { inputs: describeInputs(workload), setUp, rounds: schedule.rounds, timings };
        if (keep) keepRow(group.name, workload.name, row);
      }
      table.end();
    }
  } finally {
    sides.stop();
  }
}

main().catch((/** @type {Error} */ error) => {
  console.error(`bench: ${error.message}`);
  if (error.cause) console.error(error.cause);
  process.exit(1);
});
