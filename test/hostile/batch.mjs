// One process's share of the calls. It runs in the run's folder, and prints its report as JSON.

import { openSync, readdirSync, writeSync } from 'node:fs';
import { Dice } from '../support/dice.mjs';

// Sizes in the gigabytes are then refused at once, whatever the machine has.
process.constrainedMemory = () => 2 ** 30;

const nd = await import('stridewise');
const { attempt } = await import('./attempt.mjs');
const { mutate } = await import('./mutate.mjs');
const { describeCall, record, value } = await import('./recipes.mjs');
const { recordSeeds } = await import('./seeds.mjs');
const { targets } = await import('./targets.mjs');

const MAX_CORPUS = 24;

// Enough to tell one fault from another; most of an error's cost is its stack.
Error.stackTraceLimit = 3;

const [seed, count] = process.argv.slice(2, 4).map(Number);
const only = new RegExp(process.argv[4]);
const folder = process.cwd();
const journal = openSync('journal', 'w');
const threads = nd.getNumThreads();
const report = { results: 0, errors: {}, faults: [], neverSucceeded: [] };

/** Notes the call first, for the parent to find if it never returns. */
async function run(call, index) {
  const text = describeCall(call);
  writeSync(journal, `${index}: ${text}\0`, 0);
  const outcome = await attempt(call, folder);
  nd.setNumThreads(threads);
  if (outcome.fault) report.faults.push({ call: `${index}: ${text}`, fault: outcome.fault });
  return { ...outcome, text };
}

/** An op names its options when it is given a wrong one. */
async function findOptions(call) {
  const last = call.args.length - (call.args.at(-1)?.kind === 'record' ? 1 : 0);
  for (let optionsAt = last; optionsAt < call.args.length + 3; optionsAt++) {
    const args = Array.from({ length: optionsAt }, (_, at) => call.args[at] ?? value(undefined));
    const { error } = await run({ ...call, args: [...args, record({ probe: value(1) })] }, 'probe');
    const names = /it takes \{ (.*) \}/.exec(error?.message)?.[1];
    if (names) return { optionsAt, options: names.split(', ') };
  }
  return { options: [] };
}

async function prepare(calls) {
  const corpus = [];
  for (const call of calls) {
    const { error, result } = await run(call, 'seed');
    if (error === undefined) corpus.push({ ...call, result });
  }
  if (corpus.length === 0) return undefined;
  const pathAt = corpus[0].args.findIndex(({ kind }) => kind === 'path');
  const hints = { ...(await findOptions(corpus[0])), pathAt, words: [] };
  return { corpus, seedCount: corpus.length, hints };
}

const seeds = await recordSeeds();
const entries = [];
for (const target of targets.values()) {
  if (!only.test(target.name)) continue;
  const entry = await prepare(seeds.get(target) ?? []);
  if (entry) entries.push(entry);
  else report.neverSucceeded.push(target.name);
}

const dice = new Dice(seed);
// Hundreds of elementwise ops check their arguments alike, so most calls are shared out by
// the form of the arguments, and not by target.
const forms = new Map();
for (const entry of entries) {
  const form = `${entry.corpus[0].args.map(({ kind }) => kind)} ${entry.hints.options}`;
  forms.set(form, [...(forms.get(form) ?? []), entry]);
}
const groups = [...forms.values()];
for (let index = 0; index < count; index++) {
  const { corpus, seedCount, hints } = dice.pick(index % 4 ? dice.pick(groups) : entries);
  const call = mutate(dice, dice.pick(corpus), hints);
  const outcome = await run(call, index);
  if ('error' in outcome) {
    const code = outcome.error?.code ?? "the caller's own";
    report.errors[code] = (report.errors[code] ?? 0) + 1;
    const words = /must be one of (.*), got/.exec(outcome.error?.message)?.[1].match(/[\w-]+/g);
    if (words) hints.words = [...new Set([...hints.words, ...words])];
    continue;
  }
  report.results++;
  // A call that works is a start for further mutations.
  if (!outcome.isSmall || outcome.text.length > 300 || / that does /.test(outcome.text)) continue;
  const at =
    corpus.length < MAX_CORPUS ? corpus.length : seedCount + dice.below(MAX_CORPUS - seedCount);
  corpus[at] = { ...call, result: outcome.result };
}

const litter = readdirSync(folder).filter((name) => name.endsWith('.tmp'));
if (litter.length > 0) report.faults.push({ call: 'a save', fault: `it left ${litter}` });
console.log(JSON.stringify({ ...report, targets: entries.length + report.neverSucceeded.length }));
