// Runs one case once, in given layouts.

import * as nd from 'stridewise';
import { call, callMethod } from './call';
import { expectResult, isCOrdered, show } from './compare';
import { broadcastPositions, Dense, elements } from './dense';
import { expectCode } from './errors';
import { type Case, mapDeep } from './fixture';
import { cycle, type Layout, type Placed, place, placeOut } from './layouts';

export interface Variant {
  /** One for each array argument; the list repeats if it is too short. */
  layouts: readonly Layout[];
  out?: Layout;
  method?: boolean;
}

// Cases share their inputs, and no op may change one, so each is placed once.
const placements = new WeakMap<Dense, Map<Layout, Placed>>();

function placeOnce(x: Dense, layout: Layout): Placed {
  const known = placements.get(x) ?? new Map<Layout, Placed>();
  const placed = known.get(layout) ?? place(x, layout);
  placements.set(x, known.set(layout, placed));
  return placed;
}

const callTexts = new WeakMap<Case, string>();

function describeCall(c: Case): string {
  const known = callTexts.get(c);
  if (known) return known;
  const args = Object.keys(c.options).length > 0 ? [...c.args, c.options] : c.args;
  const named = mapDeep(args, (item) => (item instanceof Dense ? `${item}` : undefined));
  const text = `${c.op}(${show(named).slice(2, -2)})`;
  callTexts.set(c, text);
  return text;
}

/** The elements of a grid's arguments that meet at a flat position of the result. */
function operandsAt(c: Case, position: number): string {
  const { shape } = c.expected as Dense;
  const at = (x: Dense) => elements(x)[broadcastPositions(x.shape, shape)[position]];
  return c.args.map((arg) => show(arg instanceof Dense ? at(arg) : arg)).join(', ');
}

function expectMemory(c: Case, result: nd.NDArray, inputs: Placed[], context: string): void {
  const fail = (fault: string) => {
    throw new Error(`${context}: the result ${fault}`);
  };
  if (inputs.some(({ array }) => array === result)) fail('is not a new handle');
  if (c.result === 'any' || result.size === 0) return;
  const shares = inputs.map(({ array }) => nd.sharesMemory(array, result));
  if (c.result === 'view' && !shares[0]) fail('is not a view');
  if (c.result === 'new' && shares.includes(true)) fail('shares memory with an input');
  if (c.result === 'new' && !isCOrdered(result)) fail(`has the strides ${show(result.strides)}`);
}

export function runCase(c: Case, variant: Variant): void {
  const context = `${describeCall(c)} as ${JSON.stringify(variant)}`;
  const inputs: Placed[] = [];
  const [args, options] = mapDeep([c.args, c.options], (item) => {
    if (!(item instanceof Dense)) return undefined;
    inputs.push(placeOnce(item, cycle(variant.layouts, inputs.length)));
    return inputs[inputs.length - 1].array;
  }) as [unknown[], Record<string, unknown>];
  const out = variant.out && placeOut(c.expected as Dense, variant.out);
  if (out) options.out = out.array;
  if (Object.keys(options).length > 0) args.push(options);
  const run = (): unknown =>
    variant.method ? callMethod(args[0], c.op, ...args.slice(1)) : call(c.op, ...args);

  if (c.error) {
    const message = expectCode(run, c.error, context);
    if (!message.includes(c.op.replace(/.*\./, ''))) {
      throw new Error(`${context}: the message "${message}" does not name the op`);
    }
  } else {
    let result: unknown;
    try {
      result = run();
    } catch (cause) {
      throw new Error(`${context}: threw ${cause}`, { cause });
    }
    const explain = c.grid ? (position: number) => operandsAt(c, position) : undefined;
    expectResult(result, c.expected, { ...c.tolerance, context, explain });
    if (out && result !== out.array) throw new Error(`${context}: did not return out`);
    if (out) out.expectMarginsUnchanged(context);
    else if (nd.isNDArray(result)) expectMemory(c, result, inputs, context);
  }
  for (const input of inputs) input.expectUnchanged(context);
}
