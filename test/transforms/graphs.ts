// Seeded random expression graphs. Each step is tried eagerly, and kept if the op accepts it.

import * as nd from 'stridewise';
import { call, DTYPES, type DType, type Shape, sizeOf } from '../support';
import { Dice } from '../support/dice.mjs';

type Step = (values: readonly nd.NDArray[]) => nd.NDArray;

interface Move {
  readonly text: string;
  readonly step: Step;
  /** The value that the result is a view of, or is written to. */
  readonly base?: number;
}

const words = (text: string): string[] => text.split(/\s+/);

const UNARY = words(`negative abs square sqrt exp log tanh sign floor rint reciprocal isnan
  logicalNot invert conj real imag log1p cbrt sinh`);
const BINARY = words(`add add subtract subtract multiply multiply divide maximum minimum less
  equal greaterEqual power floorDivide remainder bitwiseXor leftShift logicalAnd hypot arctan2`);
const REDUCTIONS = words(`sum sum mean nansum nanmean prod nanprod min max nanmin nanmax var std
  nanvar ptp any all countNonzero argmin argmax nanargmax`);
const SCALARS = [0, 1, 2, 3, -1, 0.5, -2.25, 100, true, Number.NaN, { re: 1, im: -2 }];
const SLICES = [':', ':', '::-1', '1:', ':-1', '::2', '1::3', '-2::-2', '1:2', 0, -1, null];
const MAX_SIZE = 400_000;

interface Style {
  /** Nearly every step is elementwise, and takes the one before. */
  readonly isChain?: boolean | undefined;
  /** Many steps are writes, and most of those are to the inputs. */
  readonly writesInputs?: boolean | undefined;
}

export class Graph {
  readonly #dice: Dice;
  readonly #inputCount: number;
  readonly #writesInputs: boolean;
  readonly #values: nd.NDArray[];
  readonly #isTemporary: boolean[];
  readonly #usable: number[];
  readonly #moves: Move[] = [];
  readonly #results: number[];

  constructor(seed: number, inputs: readonly nd.NDArray[], length: number, style: Style) {
    const { isChain = false, writesInputs = false } = style;
    this.#writesInputs = writesInputs;
    this.#dice = new Dice(seed);
    this.#inputCount = inputs.length;
    this.#values = [...inputs];
    this.#isTemporary = inputs.map(() => false);
    this.#usable = [...inputs.keys()].reverse();
    while (this.#moves.length < length) this.#attempt(isChain && !this.#dice.oneIn(50));
    const others = Array.from({ length: this.#dice.pick([0, 0, 1, 3]) }, () => this.#anyValue());
    this.#results = [this.#values.length - 1, ...others];
  }

  evaluate(inputs: readonly nd.NDArray[]): nd.NDArray[] {
    const values = [...inputs];
    for (const { step } of this.#moves) values.push(step(values));
    return this.#results.map((at) => values[at]);
  }

  toString(): string {
    const lines = this.#values.map(({ dtype, shape, strides }, at) => {
      return `v${at}: ${dtype}[${shape}] by [${strides}] = ${this.#moveOf(at)?.text ?? 'input'}`;
    });
    return [...lines, `return ${this.#results.map((at) => `v${at}`)}`].join('\n');
  }

  #moveOf(value: number): Move | undefined {
    return this.#moves[value - this.#inputCount];
  }

  #anyValue(): number {
    return this.#dice.pick(this.#usable);
  }

  #attempt(isChain: boolean): void {
    const dice = this.#dice;
    const x = isChain || !dice.oneIn(3) ? (this.#usable.at(-1) as number) : this.#anyValue();
    const kind = dice.below(isChain ? 10 : 20);
    try {
      const writesInput = this.#writesInputs && dice.oneIn(3);
      const move = writesInput ? this.#writeInput(x, isChain) : this.#choose(kind, x, isChain);
      if (move === undefined) return;
      const at = this.#values.push(move.step(this.#values)) - 1;
      this.#moves.push(move);
      this.#isTemporary.push(move.base === undefined || this.#isTemporary[move.base]);
      this.#usable.push(at);
    } catch (error) {
      if (!/^ERR_ND_/.test((error as { code?: string }).code ?? '')) throw error;
    }
  }

  #choose(kind: number, x: number, isChain: boolean): Move | undefined {
    if (kind < 2) return this.#unary(x);
    if (kind < 8) return this.#binary(x, isChain);
    if (kind < 9) return this.#cast(x);
    if (kind < 10) return this.#where(x, isChain);
    if (kind < 14) return this.#view(x);
    if (kind < 16) return this.#write(x);
    return kind < 19 ? this.#reduce(x) : this.#unfused(x);
  }

  /** A value that broadcasts with `others` to a modest size. Throws if it does not broadcast. */
  #partner(isChain: boolean, ...others: number[]): number {
    const y = isChain ? this.#dice.below(this.#inputCount) : this.#anyValue();
    const shape = nd.broadcastShapes(...[y, ...others].map((at) => this.#values[at].shape));
    return sizeOf(shape) > MAX_SIZE ? others[0] : y;
  }

  #unary(x: number): Move {
    const op = this.#dice.pick(UNARY);
    const base = op === 'real' || op === 'imag' ? x : undefined;
    return { text: `${op}(v${x})`, step: (v) => call(op, v[x]), base };
  }

  #binary(x: number, isChain: boolean): Move {
    const op = this.#dice.pick(BINARY);
    if (this.#dice.oneIn(2)) {
      const scalar = this.#dice.pick(SCALARS.slice(0, this.#dice.oneIn(8) ? undefined : -2));
      const text = `${op}(v${x}, ${JSON.stringify(scalar)})`;
      return { text, step: (v) => call(op, v[x], scalar) };
    }
    const [a, b] = this.#dice.shuffle([x, this.#partner(isChain, x)]);
    return { text: `${op}(v${a}, v${b})`, step: (v) => call(op, v[a], v[b]) };
  }

  #cast(x: number): Move {
    const dtype: DType = this.#dice.pick(DTYPES);
    const order = this.#dice.pick(['C', 'C', 'F'] as const);
    return { text: `astype(v${x}, ${order})`, step: (v) => v[x].astype(dtype, { order }) };
  }

  #where(x: number, isChain: boolean): Move {
    const y = this.#partner(isChain, x);
    const [a, b, c] = this.#dice.shuffle([x, y, this.#partner(isChain, x, y)]);
    return { text: `where(v${a}, v${b}, v${c})`, step: (v) => nd.where(v[a], v[b], v[c]) };
  }

  #index(shape: Shape): (string | number | null)[] {
    return [...shape.slice(0, 4).map(() => this.#dice.pick(SLICES)), '...'];
  }

  #view(x: number): Move | undefined {
    const dice = this.#dice;
    const { shape, size } = this.#values[x];
    const view = (op: string, ...args: unknown[]): Move => ({
      text: `${op}(v${x}, ${JSON.stringify(args)})`,
      step: (v) => (op === 'get' ? v[x].get(...(args as string[])) : call(op, v[x], ...args)),
      base: x,
    });
    const kind = dice.below(8);
    if (kind < 2) return view('transpose', dice.shuffle([...shape.keys()]));
    if (kind < 4) return view('get', ...this.#index(shape));
    if (kind < 5) return view('reshape', dice.shuffle([...shape]));
    if (kind < 6) return view('reshape', dice.pick([[-1], [2, -1], [-1, 3], [2, -1, 2]]));
    if (kind < 7) return view('diagonal');
    return 2 * size > MAX_SIZE ? undefined : view('broadcastTo', [2, ...shape]);
  }

  #write(x: number): Move | undefined {
    const dice = this.#dice;
    const target = dice.oneIn(2) ? x : this.#anyValue();
    return this.#isTemporary[target] || this.#writesInputs ? this.#writeTo(target, x) : undefined;
  }

  #writeTo(target: number, x: number): Move {
    const dice = this.#dice;
    const index = dice.oneIn(2) ? ['...'] : this.#index(this.#values[target].shape);
    const into = `v${target}${JSON.stringify(index)}`;
    const y = this.#anyValue();
    const kind = dice.below(4);
    const write = (text: string, step: Step): Move => ({ text, step, base: target });
    if (kind < 1) return write(`${into} = 3`, (v) => v[target].set(...index, 3));
    if (kind < 2) {
      return write(`${into} = v${y}[the same]`, (v) => v[target].set(...index, v[y].get(...index)));
    }
    const op = dice.pick(BINARY);
    return write(`${into} = ${op}(v${x}[the same], v${y}[the same])`, (v) =>
      call(op, v[x].get(...index), v[y].get(...index), { out: v[target].get(...index) }),
    );
  }

  #writeInput(x: number, isChain: boolean): Move {
    const dice = this.#dice;
    const at = dice.below(this.#inputCount);
    const y = this.#anyValue();
    const write = (text: string, step: Step): Move => ({ text: `v${at} ${text}`, step, base: at });
    const writes = [
      write(`= v${x}`, (v) => v[at].set('...', v[x])),
      write(`+= v${x}`, (v) => v[at].add(v[x], { out: v[at] })),
      this.#writeTo(at, x),
      write(`[1:] = v${x}[:-1]`, (v) => v[at].set('1:', v[x].get(':-1'))),
      write(`[v${x} > 0] = 2`, (v) => v[at].set(v[x].greater(0), 2)),
      write(`[[1, 0]] = v${x}[:2]`, (v) => v[at].set([1, 0], v[x].get(':2'))),
      write(`[[1, 1]] += v${x}[:2]`, (v) =>
        nd.scatter(v[at], [1, 1], v[x].get(':2'), { op: 'add', out: v[at] }),
      ),
      write(`= roll(v${x}, 1)`, (v) => v[x].roll(1, { out: v[at] })),
      write(`[0] = argmax(v${x}, 0)`, (v) => v[x].argmax({ axis: 0, out: v[at].get(0, '...') })),
      write(`= concat([v${x}[1:], v${y}[:1]])`, (v) =>
        nd.concat([v[x].get('1:'), v[y].get(':1')], { out: v[at] }),
      ),
    ];
    return dice.pick(isChain || dice.oneIn(2) ? writes.slice(0, 3) : writes);
  }

  #reduce(x: number): Move {
    const dice = this.#dice;
    const { shape } = this.#values[x];
    const axes = [...shape.keys()];
    const axis = dice.pick([null, -1, 0, dice.pick(axes), axes.filter(() => dice.oneIn(2))]);
    const options = { axis, keepdims: dice.oneIn(2) };
    const op = dice.pick(REDUCTIONS);
    const text = `${op}(v${x}, ${JSON.stringify(options)})`;
    return { text, step: (v) => call(op, v[x], options) };
  }

  #unfused(x: number): Move | undefined {
    const kind = this.#dice.below(4);
    if (kind < 1) return { text: `roll(v${x}, 1)`, step: (v) => v[x].roll(1) };
    if (kind < 2) return { text: `argsort(v${x})`, step: (v) => v[x].argsort() };
    if (kind < 3) return { text: `take(v${x}, [1, 0])`, step: (v) => nd.take(v[x], [1, 0]) };
    if (2 * this.#values[x].size > MAX_SIZE) return undefined;
    return { text: `concat([v${x}, v${x}])`, step: (v) => nd.concat([v[x], v[x]]) };
  }
}
