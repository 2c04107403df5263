// Every op with a NumPy fixture must give under compile and offload what it gives eagerly.
// CASES_PER_OP=100 tries that many of each op's cases.

import * as nd from 'stridewise';
import { type Case, Dense, expectResult, mapDeep, show, toNd } from '../support';
import {
  invoke,
  type Operands,
  operandsOf,
  sampleFamilies,
  settle,
  unlazy,
} from '../support/cases';

type Body = (operands: Operands) => unknown;
type Outcome = { value: unknown } | { code: string | undefined; message: string };

const RUNNERS: Record<string, (body: Body, operands: Operands) => unknown> = {
  compile: (body, operands) => nd.compile(body)(operands),
  offload: (body, operands) => nd.offload(() => body(operands)),
};

function hasArrays(value: unknown): boolean {
  let found = false;
  mapDeep([value], (item) => {
    found ||= item instanceof Dense;
    return item instanceof Dense ? item : undefined;
  });
  return found;
}

async function outcomeOf(run: () => unknown): Promise<Outcome> {
  try {
    return { value: await run() };
  } catch (error) {
    const { code, message } = error as Error & { code?: string };
    return { code, message };
  }
}

const refusal = (outcome: Outcome): string | undefined =>
  'code' in outcome && outcome.code === 'ERR_ND_TRACE' ? outcome.message : undefined;

/** The code and the op. The rest of a message may show values, which a traced array lacks. */
const kindOfError = (outcome: Outcome): string | undefined =>
  'code' in outcome ? `${outcome.code} in ${outcome.message.split(':')[0]}` : undefined;

async function checkCase(c: Case, runner: (typeof RUNNERS)[string]): Promise<void> {
  let body: Body = (operands) => unlazy(invoke(c, operands));
  let eager = await outcomeOf(() => body(operandsOf(c)));
  let traced = await outcomeOf(() => runner(body, operandsOf(c)));

  if (refusal(traced)?.includes('cannot write')) {
    // The op changes its array, which a job must then make for itself.
    body = ([[first, ...rest], options]) => {
      const target = nd.copy(first as nd.NDArray);
      return [invoke(c, [[target, ...rest], options]), target];
    };
    eager = await outcomeOf(() => body(operandsOf(c)));
    traced = await outcomeOf(() => runner(body, operandsOf(c)));
  }
  if (refusal(traced)?.includes('reads values') && hasArrays([c.args.slice(1), c.options])) {
    // Arrays that give shapes, axes or counts must be literals instead.
    const literal = (x: Dense): unknown =>
      x === c.args[0] || x.bytes.length === 0 ? toNd(x) : toNd(x).toJSON();
    eager = await outcomeOf(() => body(operandsOf(c, literal)));
    traced = await outcomeOf(() => runner(body, operandsOf(c, literal)));
  }

  const refused = refusal(traced);
  const givesArrays = 'value' in eager && hasArrays(settle(eager.value));
  if (refused !== undefined && (!givesArrays || /depends? on/.test(refused))) return;
  if ('value' in eager && 'value' in traced) {
    expectResult(traced.value, settle(eager.value), c.tolerance);
  } else if (kindOfError(traced) !== kindOfError(eager)) {
    throw new Error(`expected ${show(eager)}, got ${show(traced)}`.slice(-400));
  }
}

test.each(sampleFamilies(8))('%s', async (_family, cases) => {
  const failures: string[] = [];
  for (const c of cases) {
    for (const [name, runner] of Object.entries(RUNNERS)) {
      await checkCase(c, runner).catch((error: Error) => {
        failures.push(`${name} of ${c.op}${show(operandsOf(c, String))}: ${error.message}`);
      });
    }
  }
  expect(failures.slice(0, 12)).toEqual([]);
});
