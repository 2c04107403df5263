import { format, inspect } from 'node:util';
import * as nd from 'stridewise';
import { type Dense, loadFixture } from '../../support';

interface Printed {
  x: Dense;
  str: string;
  repr: string;
  joined: string;
  separator: string;
  options: nd.PrintOptions;
}

const { tables } = loadFixture<Record<string, Printed[]>>('print');

const countOf = (text: string, word: string): number => text.split(word).length - 1;

test.each(['layouts', 'values', 'scalars'])('%s print as in NumPy', (name) => {
  const cases = tables[name] as Printed[];
  expect(cases.length).toBeGreaterThan(0);
  for (const { x, str, repr } of cases) {
    const array = nd.frombuffer(x.bytes, { dtype: x.dtype, shape: x.shape });
    expect(array.toString()).toBe(str);
    expect(inspect(array)).toBe(repr);
  }
});

describe('print options', () => {
  const defaults = nd.getPrintOptions();
  afterEach(() => nd.setPrintOptions(defaults));

  test("give NumPy's text, whether they are set or passed", () => {
    expect(tables.options.length).toBeGreaterThan(100);
    for (const { x, options, separator, ...expected } of tables.options) {
      const array = nd.frombuffer(x.bytes, { dtype: x.dtype, shape: x.shape });
      const { linewidth: maxLineWidth, suppress: suppressSmall, ...others } = options;
      const joined = nd.array2string(array, { ...others, maxLineWidth, suppressSmall, separator });
      expect(nd.getPrintOptions()).toEqual(defaults);
      nd.setPrintOptions(options);
      const actual = { str: array.toString(), repr: inspect(array), joined };
      expect({ ...actual, options }).toEqual({ ...expected, options });
      nd.setPrintOptions(defaults);
    }
  });

  test('keep their values when they are left out', () => {
    nd.setPrintOptions({ precision: 2 });
    nd.setPrintOptions({ precision: undefined, threshold: Infinity });
    expect(nd.getPrintOptions()).toEqual({ ...defaults, precision: 2, threshold: Infinity });
    expect(nd.arange(2000).toString()).not.toContain('...');
  });

  test.each([
    [{ precision: 51 }, 'ERR_ND_VALUE', 'from 0 to 50, got 51'],
    [{ threshold: -1 }, 'ERR_ND_VALUE', 'got -1'],
    [{ threshold: NaN }, 'ERR_ND_ARGUMENT', 'got NaN'],
    [{ edgeitems: 0 }, 'ERR_ND_VALUE', 'got 0'],
    [{ floatmode: 'maxprec_equal' }, 'ERR_ND_ARGUMENT', 'maxprecEqual'],
    [{ formatter: String }, 'ERR_ND_ARGUMENT', 'unknown option'],
  ])('refuse %o, and change nothing', (bad, code, words) => {
    expect(() => nd.setPrintOptions({ suppress: true, ...bad })).toThrow(
      expect.objectContaining({ code, message: expect.stringContaining(words) }),
    );
    expect(nd.getPrintOptions()).toEqual(defaults);
  });

  test('cannot make a view of 10^12 elements print in full', () => {
    nd.setPrintOptions({ threshold: Infinity });
    expect(countOf(nd.broadcastTo(7, [1e6, 1e6]).toString(), '7.')).toBe(36);
  });

  test('apply to values that are not finite', () => {
    expect(nd.array2string([NaN, Infinity, -1], { sign: '+' })).toBe(
      '[     +NaN +Infinity       -1.]',
    );
  });
});

test('console.log shows the dtype and a template string shows the values', () => {
  const x = nd.array([1, 2, 3, 4], { dtype: 'float32', shape: [2, 2] });
  expect(format(x)).toBe('array([[1., 2.],\n       [3., 4.]], dtype=float32)');
  expect(`${x}`).toBe('[[1. 2.]\n [3. 4.]]');
});

test('a view prints its own elements', () => {
  const x = nd.arange(6).reshape([2, 3]);
  expect(x.T.get('::-1').toString()).toBe('[[2. 5.]\n [1. 4.]\n [0. 3.]]');
});

test('bfloat16 prints its shortest digits, but whole numbers exactly', () => {
  const print = (values: number[]) => nd.array(values, { dtype: 'bfloat16' }).toString();
  expect(print([0.1, Math.PI])).toBe('[0.1  3.14]');
  expect(print([992, 1])).toBe('[992.   1.]');
  expect(print([1e30, -1.5])).toBe('[ 1.0e+30 -1.5e+00]');
});

test('float16 and bfloat16 of every magnitude read back from their text', () => {
  for (const dtype of ['float16', 'bfloat16'] as const) {
    const infinity = dtype === 'float16' ? 0x7c00 : 0x7f80;
    const bits = Uint16Array.from({ length: Math.ceil(infinity / 7) }, (_, i) => 7 * i);
    const x = nd.frombuffer(bits, { dtype });
    const read = Array.from(bits, (_, i) => Number(x.get(i).toString()));
    expect([...nd.array(read, { dtype }).data]).toEqual([...bits]);
  }
});

test('a broadcast view of 10^12 elements is summarised', () => {
  const x = nd.broadcastTo(nd.array(7, { dtype: 'int8' }), [1e6, 1e6]);
  const row = '       [7, 7, 7, ..., 7, 7, 7]';
  expect(inspect(x)).toBe(
    `array([${row.trim()},\n${row},\n${row},\n       ...,\n${row},\n${row},\n${row}], ` +
      'shape=[1000000, 1000000], dtype=int8)',
  );
});

test.each([
  [32, 2],
  [14, 10],
])('rank %i with axes of %i shows a bounded number of elements', (rank, length) => {
  const text = nd.broadcastTo(nd.array(7), new Array<number>(rank).fill(length)).toString();
  expect(countOf(text, '7.')).toBeGreaterThan(1000);
  expect(countOf(text, '7.')).toBeLessThanOrEqual(10_000);
  expect(text).toContain('...');
  expect(countOf(text, '[')).toBe(countOf(text, ']'));
});

test('an empty array prints at once, however long its other axes', () => {
  expect(inspect(nd.zeros([1e9, 0]))).toBe('array([], shape=[1000000000, 0], dtype=float64)');
});
