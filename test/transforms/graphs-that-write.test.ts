// Random programs that write to their arguments and captures, which overlap in a new way at each
// call. Two equal heaps run them, one eagerly and one compiled, and must stay equal.
// GRAPH_ROUNDS=20 tries 20 times as many.

import * as nd from 'stridewise';
import {
  type DType,
  expectArray,
  randomDense,
  type Shape,
  sizeOf,
  toDense,
  toNd,
} from '../support';
import { Dice } from '../support/dice.mjs';
import { Graph } from './graphs';

const ROUNDS = Number(process.env.GRAPH_ROUNDS ?? 1);
const CALLS = 5;
const DTYPES: DType[] = ['float32', 'float32', 'float64', 'int32', 'uint8', 'float16', 'complex64'];

const SMALL = [[7], [4, 4], [6, 5], [2, 3, 4], [2, 67], [], [3, 0]];
const LARGE = [[20_001], [300, 200], [3, 9000]];
const KINDS = [
  { name: 'any ops', count: 300, shapes: SMALL, inputs: 4, steps: 14 },
  { name: 'updates', count: 300, shapes: SMALL, inputs: 4, steps: 12, isChain: true },
  { name: 'many updates', count: 10, shapes: SMALL, inputs: 40, steps: 200, isChain: true },
  { name: 'large updates', count: 10, shapes: LARGE, inputs: 3, steps: 12, isChain: true },
  { name: 'any ops on large arrays', count: 20, shapes: LARGE, inputs: 3, steps: 14 },
];
type Kind = (typeof KINDS)[number];

/** Ways to view twice as many elements as `shape` has. */
const LAYOUTS: ((flat: nd.NDArray, shape: Shape) => nd.NDArray)[] = [
  (flat, shape) => flat.get(`:${sizeOf(shape)}`).reshape(shape),
  (flat, shape) => flat.get(`:${sizeOf(shape)}`).reshape(shape.toReversed()).T,
  (flat, shape) => flat.get('::2').reshape(shape),
  (flat, shape) =>
    flat
      .get(`:${sizeOf(shape)}`)
      .get('::-1')
      .reshape(shape),
];

/** A pool of memory for each input. An input keeps its layout, but may move to any pool. */
class Heap {
  readonly pools: nd.NDArray[];
  readonly #shape: Shape;
  readonly #layouts: typeof LAYOUTS;
  readonly #dice: Dice;

  constructor(kind: Kind, seed: number) {
    const dice = new Dice(~seed);
    this.#dice = dice;
    this.#shape = dice.pick(kind.shapes);
    const dtype = dice.pick(DTYPES);
    this.pools = Array.from({ length: kind.inputs }, (_, index) => {
      const pool = toNd(randomDense(dtype, [3 * sizeOf(this.#shape) + 2], seed + index)).copy();
      return dice.oneIn(2) ? pool : nd.frombuffer(pool.data, { dtype });
    });
    this.#layouts = this.pools.map(() => (dice.oneIn(3) ? dice.pick(LAYOUTS) : LAYOUTS[0]));
  }

  inputs(mayOverlap: boolean): nd.NDArray[] {
    const dice = this.#dice;
    const size = sizeOf(this.#shape);
    return this.#layouts.map((layout, index) => {
      const pool = mayOverlap && dice.oneIn(2) ? dice.pick(this.pools) : this.pools[index];
      // A second array over a user's buffer has a storage of its own.
      const whole = pool.isPrivate ? pool : nd.frombuffer(pool.data, { dtype: pool.dtype });
      const start = dice.pick([0, 0, 1, size]);
      return layout(whole.get(`${start}:${start + 2 * size}`), this.#shape);
    });
  }
}

/** Nothing if the values are at fault, as with a negative integer exponent. */
function attempt(run: () => nd.NDArray[]): nd.NDArray[] | undefined {
  try {
    return run();
  } catch (error) {
    if ((error as { code?: string }).code === 'ERR_ND_VALUE') return undefined;
    throw error;
  }
}

function check(graph: Graph, eager: Heap, traced: Heap): void {
  // The last input is captured, and the rest are arguments.
  const [eagerCapture, capture] = [eager, traced].map((heap) => heap.inputs(false).pop());
  const inner = nd.compile((...args: nd.NDArray[]) =>
    graph.evaluate([...args, capture as nd.NDArray]),
  );
  const outer = nd.compile((...args: nd.NDArray[]) => inner(...args));
  for (let call = 0; call < CALLS; call++) {
    const [eagerArgs, args] = [eager, traced].map((heap) => heap.inputs(call % 2 > 0).slice(0, -1));
    const expected = attempt(() => graph.evaluate([...eagerArgs, eagerCapture as nd.NDArray]));
    const actual = attempt(() => (call < 3 ? inner : outer)(...args));
    if (actual?.length !== expected?.length) throw new Error(`call ${call}: only one threw`);
    expected?.forEach((result, index) => {
      const context = `call ${call}, result ${index}`;
      expectArray(actual?.[index], toDense(result), { context });
    });
    eager.pools.forEach((pool, index) => {
      expectArray(traced.pools[index], toDense(pool), { context: `call ${call}, pool ${index}` });
    });
  }
}

test.each(KINDS)(
  'compiled writes have the effects of eager ones: $name',
  (kind) => {
    for (let seed = 0; seed < kind.count * ROUNDS; seed++) {
      const steps = 1 + new Dice(seed).below(kind.steps);
      const inputs = new Heap(kind, seed).inputs(false);
      const graph = new Graph(seed, inputs, steps, { ...kind, writesInputs: true });
      try {
        check(graph, new Heap(kind, seed), new Heap(kind, seed));
      } catch (cause) {
        throw new Error(`seed ${seed}: ${cause}\n${graph}`, { cause });
      }
    }
  },
  ROUNDS > 1 ? 60_000 * ROUNDS : undefined,
);
