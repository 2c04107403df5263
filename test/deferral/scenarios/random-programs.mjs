// Runs seeded programs that compute, write, alias and dispose, and prints a digest of all that each
// one saw. Arguments: the first seed, and how many. Deferral must not change what is printed.

import { createHash } from 'node:crypto';
import nd from 'stridewise';
import { Dice } from '../../support/dice.mjs';

const STEPS = 60;
const DTYPES = ['float64', 'float32', 'float16', 'int32', 'uint8', 'bool', 'complex64'];
const BINARY = ['add', 'subtract', 'multiply', 'divide', 'maximum', 'less', 'logicalAnd', 'hypot'];
const UNARY = ['negative', 'abs', 'square', 'tanh', 'sqrt', 'copy', 'isnan'];
const REDUCTIONS = ['sum', 'mean', 'max', 'argmax', 'var', 'prod', 'any', 'nansum', 'cumsum'];

/** Views that keep a square's shape. */
const VIEWS = [
  (x) => x.T,
  (x) => x.get('::-1'),
  (x) => x.get(':, ::-1'),
  (x) => x.reshape([-1]).reshape(x.shape),
  (x) => x.get(3).broadcastTo(x.shape),
  (x) => x.get(':, 2:3').broadcastTo(x.shape),
  (x) => x.view(x.dtype === 'uint8' ? 'int8' : x.dtype),
];
/** The slices in each list have one shape. */
const SLICES = [
  ['1:-1, 1:-1', ':-2, 1:-1', '2:, 2:', '1:-1, :-2'],
  ['1:', ':-1'],
  [':, ::2', ':, 1::2'],
  ['0', '-1', ':, 5'],
];

class Program {
  hash = createHash('sha1');
  arrays = [];

  constructor(seed) {
    this.dice = new Dice(seed);
    this.rng = nd.random.defaultRng(seed);
    // Either side of the least size that is deferred, for whole arrays and for their slices.
    this.side = this.dice.pick([46, 48, 66, 140]);
    for (let count = 0; count < 3; count++) this.arrays.push(this.fresh());
  }

  fresh() {
    const values = this.rng.uniform(-3, 3, [this.side, this.side]);
    return values.astype(this.dice.pick([...DTYPES, 'float64', 'float64', 'float32']));
  }

  /** Mostly a recent array, so that chains grow. */
  pick() {
    const { arrays, dice } = this;
    return dice.pick(dice.oneIn(3) ? arrays : arrays.slice(-2));
  }

  operand() {
    if (this.dice.oneIn(5)) return this.dice.pick([2, 0.5, -1.25]);
    return this.dice.oneIn(7) ? this.pick().get(this.dice.pick(SLICES[3])) : this.pick();
  }

  see(x) {
    // Where two different NaNs meet, either may come out, in eager code too.
    const stored = nd.asarray(x.toTypedArray());
    const values = x.dtype === 'float16' ? stored.view('float16') : stored;
    const plain = nd.where(nd.isnan(values), 123, values);
    this.hash.update(`${x.dtype}${x.shape}${x.strides}`).update(plain.toTypedArray());
  }

  binary(a, b, options) {
    return nd[this.dice.pick(BINARY)](a, b, options);
  }

  /** An expression on shifted slices, and one more slice of their shape. */
  stencil() {
    const slices = this.dice.pick(SLICES);
    const part = () => this.pick().get(this.dice.pick(slices));
    return [this.dice.pick(slices), this.binary(this.binary(part(), part()), part())];
  }

  step() {
    try {
      const result = this.dice.pick(ACTIONS)(this, this.dice);
      if (nd.isNDArray(result) && !this.arrays.includes(result)) this.arrays.push(result);
    } catch (error) {
      if (error.code === undefined) throw error;
      this.hash.update(error.message);
    }
  }
}

const twice = nd.compile((x) => x.add(x));

const ACTIONS = [
  ...Array(8).fill((p) => p.binary(p.pick(), p.operand())),
  ...Array(2).fill((p, dice) => nd[dice.pick(UNARY)](p.pick())),
  ...Array(2).fill((p, dice) => dice.pick(VIEWS)(p.pick())),
  (p) => p.fresh(),
  (p, dice) => p.pick().astype(dice.pick(DTYPES)),
  (p) => p.pick().copy({ order: 'F' }),
  (p) => nd.where(p.pick().greater(0), p.pick(), p.operand()),
  (p) => nd.fullLike(p.pick(), 1),
  (p) => nd.tile(p.pick().get(':2'), [p.side / 2, 1]),
  (p) => nd.concatenate([p.pick().get(':1'), p.pick().get('1:')]),
  (p) => nd.roll(p.pick(), 1, { axis: 0 }),
  (p) => twice(p.pick()),
  (p, dice) => {
    let total = p.pick();
    for (let count = dice.below(40); count > 0; count--) {
      total = total.add(p.pick().get(dice.below(p.side)).broadcastTo(total.shape).square());
    }
    return total;
  },
  (p) => nd.scope(() => p.binary(p.binary(p.pick(), p.operand()), p.operand())),
  (p) => p.see(p.pick()),
  (p) => p.see(p.stencil()[1]),
  (p) => void p.hash.update(`${JSON.stringify(p.pick().get(1, 2))}`),
  ...Array(2).fill((p, dice) =>
    p.see(nd[dice.pick(REDUCTIONS)](p.pick(), dice.pick([0, 1, null]))),
  ),
  ...Array(2).fill((p) => p.pick().set(...p.stencil())),
  (p) => p.pick().set('...', p.pick()),
  (p) => p.pick().set(1, 2, 1),
  (p) => p.pick().set(p.pick().less(1), 0),
  (p) => p.pick().fill(1),
  (p) => p.binary(p.pick(), p.operand(), { out: p.pick() }),
  (p) => void nd.sum(p.pick(), 0, { out: p.pick().get(0) }),
  (p) => void p.pick().data.reverse(),
  (p) => void nd.evaluate(p.pick()),
  ...Array(2).fill((p, dice) => {
    if (p.arrays.length > 3) p.arrays.splice(dice.below(p.arrays.length), 1)[0].dispose();
  }),
];

const [first, count] = process.argv.slice(2).map(Number);
const digests = {};
for (let seed = first; seed < first + count; seed++) {
  const program = new Program(seed);
  for (let step = 0; step < STEPS; step++) program.step();
  // In either order, since that decides which results are absorbed and which are stored.
  for (const x of seed % 2 ? program.arrays : program.arrays.toReversed()) program.see(x);
  digests[seed] = program.hash.digest('hex');
}
console.log(JSON.stringify(digests));
