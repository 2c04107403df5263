// GRAPH_ROUNDS=20 tries 20 times as many graphs.

import * as nd from 'stridewise';
import { DTYPES, expectArray, LAYOUTS, place, randomDense, type Shape, toDense } from '../support';
import { Dice } from '../support/dice.mjs';
import { Graph } from './graphs';

const ROUNDS = Number(process.env.GRAPH_ROUNDS ?? 1);

interface Kind {
  name: string;
  count: number;
  shapes: Shape[];
  inputs: number;
  steps: number;
  isChain?: boolean;
}

const SMALL = [[7], [4, 4], [6, 5], [2, 3, 4], [3, 3, 3], [3, 1, 2, 6], [130, 3], [2, 67]];
const LARGE = [[70_001], [300, 300], [3, 40_000], [30_011, 3], [37, 41, 66], [2, 4097], [129, 515]];
const KINDS: Kind[] = [
  { name: 'small arrays', count: 400, shapes: SMALL, inputs: 3, steps: 14 },
  { name: 'rank 0 and empty', count: 120, shapes: [[], [1], [0], [3, 0, 2]], inputs: 3, steps: 10 },
  { name: 'several chunks and threads', count: 40, shapes: LARGE, inputs: 2, steps: 10 },
  { name: 'long chains', count: 12, shapes: SMALL, inputs: 3, steps: 300, isChain: true },
  { name: 'many operands', count: 12, shapes: SMALL, inputs: 50, steps: 150, isChain: true },
];

/** The first has the whole shape, and the others broadcast to it. */
function makeInputs(kind: Kind, seed: number, valuesSeed: number): nd.NDArray[] {
  const dice = new Dice(~seed);
  const whole = dice.pick(kind.shapes);
  const usual = dice.pick(['float32', 'float64', dice.pick(DTYPES)] as const);
  return Array.from({ length: kind.inputs }, (_, index) => {
    const part = whole.slice(dice.below(whole.length + 1)).map((n) => (dice.oneIn(3) ? 1 : n));
    const shape = index === 0 || dice.oneIn(2) ? whole : part;
    const dtype = dice.oneIn(3) ? dice.pick(DTYPES) : usual;
    const layout = dice.oneIn(2) ? 'owned' : dice.pick(LAYOUTS);
    return place(randomDense(dtype, shape, valuesSeed + index), layout).array;
  });
}

function expectSame(actual: nd.NDArray[], eager: nd.NDArray[], how: string): void {
  for (const index of eager.keys()) {
    const context = `${how}, result ${index}`;
    expectArray(actual[index], toDense(eager[index]), { context });
    if (`${actual[index].strides}` !== `${eager[index].strides}`) {
      throw new Error(`${context}: the strides are ${actual[index].strides}`);
    }
  }
}

/** Nothing if the values are at fault, as with a negative integer exponent. */
function tryEagerly(graph: Graph, inputs: nd.NDArray[]): nd.NDArray[] | undefined {
  try {
    return graph.evaluate(inputs);
  } catch (error) {
    if ((error as { code?: string }).code === 'ERR_ND_VALUE') return undefined;
    throw error;
  }
}

async function check(graph: Graph, inputs: nd.NDArray[], others: nd.NDArray[]): Promise<void> {
  // The last input is captured, and the rest are arguments.
  const captured = inputs.at(-1) as nd.NDArray;
  const compiled = nd.compile((...args: nd.NDArray[]) => graph.evaluate([...args, captured]));
  const args = inputs.slice(0, -1);
  const eager = graph.evaluate(inputs);
  expectSame(compiled(...args), eager, 'compiled');
  expectSame(await nd.offload(() => graph.evaluate(inputs)), eager, 'offloaded');
  expectSame(await nd.offload(() => compiled(...args)), eager, 'nested');

  const next = others.slice(0, -1);
  const eagerNext = tryEagerly(graph, [...next, captured]);
  if (eagerNext) expectSame(await compiled.async(...next), eagerNext, 'replayed');
  else await expect(compiled.async(...next)).rejects.toMatchObject({ code: 'ERR_ND_VALUE' });
}

test.each(KINDS)(
  'random graphs agree eagerly, compiled and offloaded: $name',
  async (kind) => {
    for (let seed = 0; seed < kind.count * ROUNDS; seed++) {
      const inputs = makeInputs(kind, seed, seed);
      const steps = 1 + new Dice(seed).below(kind.steps);
      const graph = new Graph(seed, inputs, steps, kind);
      try {
        await check(graph, inputs, makeInputs(kind, seed, seed + 1000));
      } catch (cause) {
        throw new Error(`seed ${seed}: ${cause}\n${graph}`, { cause });
      }
    }
  },
  ROUNDS > 1 ? 60_000 * ROUNDS : undefined,
);
