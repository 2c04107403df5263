// The addon, called directly with instructions that TypeScript would never write.

import { addon } from '../support/probe';

const FLOAT64 = addon.dtypes.indexOf('float64');
const ADD = addon.findOp('add', FLOAT64, FLOAT64);
const STATE_WORDS = 6;

const operand = (buffer: number, offset = 0, size = 4, stride = 1) => [
  buffer,
  FLOAT64,
  offset,
  1,
  size,
  stride,
];

function attempt(call: 'run' | 'runShort', words: number[]) {
  const output = new Float64Array(4);
  const input = Float64Array.of(1, 2, 3, 4);
  const fault = addon[call](Float64Array.from(words).buffer, output.buffer, input.buffer);
  return { code: fault?.code, output: [...output] };
}

const add = (output = operand(0), input = operand(1)) => [
  ADD,
  1,
  2,
  0,
  ...output,
  ...input,
  ...operand(1),
];

const MATRIX = [1, 0, 2, 1];
const TEN = [-1, 10, 0, 0];
const short = (first = MATRIX, second = MATRIX) => [ADD, 2, 2, 0, 0, ...first, ...second];

test('a sound instruction runs, in both forms', () => {
  expect(attempt('run', add())).toEqual({ code: undefined, output: [2, 4, 6, 8] });
  expect(attempt('runShort', short(MATRIX, TEN)).output).toEqual([11, 12, 13, 14]);
  expect(attempt('runShort', short(TEN, [1, 24, -1, -2])).output).toEqual([14, 12, 13, 11]);
});

test.each([
  ['an output past the end', add(operand(0, 8))],
  ['an input past the end', add(operand(0), operand(1, 0, 4, 2))],
  ['an input before the start', add(operand(0), operand(1, 16, 4, -1))],
  ['a stride that overflows', add(operand(0), operand(1, 0, 4, 2 ** 53 - 1))],
])('%s is refused as a detached buffer is', (_, words) => {
  expect(attempt('run', words)).toEqual({ code: 'ERR_ND_DETACHED', output: [0, 0, 0, 0] });
});

test.each([
  ['no words', []],
  ['missing words', add().slice(0, -1)],
  ['an unknown op', add().with(0, 1e9)],
  ['a NaN op', add().with(0, Number.NaN)],
  ['too few inputs', add().with(2, 1)],
  ['too many operands', add().with(2, 1000)],
  ['parameters past the end', add().with(3, 1000)],
  ['an unknown buffer', add(operand(2))],
  ['an unknown dtype', add().with(5, 15)],
  ['a rank above the limit', add().with(7, 65)],
  ['a negative offset', add(operand(0, -8))],
  ['a misaligned offset', add(operand(0), operand(1, 4, 1))],
  ['a negative size', add(operand(0, 0, -1))],
  ['shapes that do not broadcast', add(operand(0), operand(1, 0, 3))],
])('an instruction with %s is refused', (_, words) => {
  expect(attempt('run', words)).toEqual({ code: 'ERR_ND_ARGUMENT', output: [0, 0, 0, 0] });
});

test.each([
  ['too many elements', short().with(1, 3)],
  ['no elements', short().with(1, 0)],
  ['more elements than it can gather', short([1, 0, 0, 0], TEN).with(1, 2 ** 14)],
  ['an offset past the end', short([1, 8, 2, 1])],
  ['an input before the start', short([1, 16, -2, -1])],
  ['a stride that overflows', short([1, 0, 2 ** 53 - 1, 1])],
  ['a misaligned offset', short([1, 4, 0, 0])],
  ['only scalars', short(TEN, TEN)],
  ['a missing input', short(MATRIX, [])],
  ['an op that is not elementwise', short().with(0, addon.findOp('roll'))],
])('a short instruction with %s is refused', (_, words) => {
  expect(attempt('runShort', words)).toEqual({ code: 'ERR_ND_ARGUMENT', output: [0, 0, 0, 0] });
});

describe('a fused reduction', () => {
  const FUSED_REDUCTION = addon.findOp('fusedReduction');

  /** Sums the input through `depth` fused reductions, each of which is the next one's op. */
  function nested(depth: number) {
    const castOnly = [1, -1, FLOAT64, 1, 0];
    let params: number[] = [];
    for (let level = 0; level < depth; level++) {
      const op = level === 0 ? addon.findOp('sum') : FUSED_REDUCTION;
      params = [op, params.length, ...params, ...castOnly];
    }
    return [FUSED_REDUCTION, 1, 1, params.length, ...params, ...operand(0, 0, 1), ...operand(1)];
  }

  test('runs a plain reduction', () => {
    expect(attempt('run', nested(1))).toEqual({ code: undefined, output: [10, 0, 0, 0] });
  });

  test.each(['cumsum', 'roll', 'checkWeights'])(
    'is refused for %s, which reads its input',
    (op) => {
      expect(attempt('run', nested(1).with(4, addon.findOp(op))).code).toBe('ERR_ND_ARGUMENT');
    },
  );

  test.each([2, 1000])('is refused when nested %i deep', (depth) => {
    expect(attempt('run', nested(depth))).toEqual({
      code: 'ERR_ND_ARGUMENT',
      output: [0, 0, 0, 0],
    });
  });
});

describe('a run of passes by rows', () => {
  const list = (...words: number[]): number[] => [words.length, ...words];
  const copy = (to: number, from: number): number[] => [
    ...list(to),
    ...list(from),
    ...list(),
    ...list(1, -1, FLOAT64, 1, 0),
  ];
  const VALID = { rows: 4, bytes: 16, temporary: operand(0, 0, 2), first: copy(2, 1) };

  /** Copies the input to a temporary, and that to the output, two rows at a time. */
  function byRows(changes: Partial<typeof VALID>) {
    const { rows, bytes, temporary, first } = { ...VALID, ...changes };
    const params = list(rows, 2, bytes, 1, ...temporary, ...first, ...copy(0, 2));
    return [addon.findOp('byRows'), 1, 1, ...params, ...operand(0), ...operand(1)];
  }

  test('runs each pass', () => {
    expect(attempt('run', byRows({}))).toEqual({ code: undefined, output: [1, 2, 3, 4] });
  });

  test.each<[string, Partial<typeof VALID>]>([
    ['more rows than its operands', { rows: 5 }],
    ['a temporary that does not fit', { bytes: 8 }],
    ['a temporary with too few rows', { temporary: operand(0, 0, 1) }],
    ['an unknown operand', { first: copy(3, 1) }],
    ['a write to an input', { first: copy(1, 2) }],
    ['a list past the end', { first: [1000] }],
    ['a pass with no work', { first: [...list(2), ...list(1), ...list(), ...list()] }],
    [
      'a reduction that is not one',
      { first: [...list(2), ...list(1), ...list(addon.findOp('byRows')), ...list()] },
    ],
  ])('is refused with %s', (_name, changes) => {
    expect(attempt('run', byRows(changes))).toEqual({
      code: expect.stringMatching(/^ERR_ND_/),
      output: [0, 0, 0, 0],
    });
  });
});

test.each([
  ['float64', 8, undefined],
  ['complex64', 4, 'ERR_ND_ARGUMENT'],
])('a draw into %s at byte %i gives the fault %s', (dtype, offset, code) => {
  const [op, uint64] = [addon.findOp('randomUniform'), addon.dtypes.indexOf('uint64')];
  const values = [0, addon.dtypes.indexOf(dtype), offset, 1, 2, 1];
  const bound = (at: number) => [2, FLOAT64, at, 0];
  const words = [op, 2, 2, 0, ...values, 1, uint64, 0, 1, STATE_WORDS, 1, ...bound(0), ...bound(8)];
  const buffers = [new ArrayBuffer(24), new ArrayBuffer(64), Float64Array.of(0, 1).buffer];
  expect(addon.run(Float64Array.from(words).buffer, ...buffers)?.code).toBe(code);
});
