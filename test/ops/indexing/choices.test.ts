import * as nd from 'stridewise';
import { expectDerivatives } from '../../derivatives/finite-differences';
import {
  call,
  Dense,
  expectCode,
  expectResult,
  place,
  replayFamily,
  toNd,
  WRITABLE_LAYOUTS,
} from '../../support';
import { mapDeep } from '../../support/fixture';

interface Write {
  op: string;
  args: [Dense, ...unknown[]];
  options: object;
  expected: Dense;
}

const { tables } = replayFamily<{ writes: Write[] }>('choices');

describe.each(tables.writes)(
  'the write $#, by $op',
  ({ op, args: [first, ...rest], options, expected }) => {
    const given = Object.keys(options).length > 0 ? [...rest, options] : rest;
    const others = mapDeep(given, (x) => (x instanceof Dense ? toNd(x) : undefined)) as unknown[];
    const write = (x: nd.NDArray, ...args: unknown[]) => call(op, x, ...args) as nd.NDArray;

    test('agrees with NumPy in every layout', () => {
      for (const layout of WRITABLE_LAYOUTS) {
        const { array } = place(first, layout);
        expect(write(array, ...others)).toBe(array);
        expectResult(array, expected, { context: layout });
      }
    });

    test('works under vmap, grad and compile', () => {
      const x = toNd(first);
      const onCopy = (own: nd.NDArray) => write(own.copy(), ...others);
      expectResult(
        nd
          .vmap(onCopy)(nd.stack([nd.zerosLike(x), x]))
          .get(1),
        expected,
      );
      const values = others[rest.length - 1] as nd.NDArray;
      if (x.dtype === 'float64') {
        const ofBoth = (own, changed) =>
          write(own.copy(), ...others.with(rest.length - 1, changed));
        expectDerivatives(ofBoth, [x, values]);
      }
      if (op === 'place' && values.size > 1)
        expectCode(() => nd.compile(onCopy)(x), 'ERR_ND_TRACE');
      else expectResult(nd.compile(onCopy)(x), expected);
    });
  },
);

const MASK = [true, false, true, true];

test.each<[write: (x: nd.NDArray) => unknown, code: `ERR_ND_${string}`]>([
  [(x) => nd.put(x, [0, 4], 9), 'ERR_ND_INDEX'],
  [(x) => nd.put(x, MASK, 9), 'ERR_ND_DTYPE'],
  [(x) => nd.put(x.broadcastTo([2, 4]), 0, 9), 'ERR_ND_READONLY'],
  [(x) => nd.putmask(x, [true], 9), 'ERR_ND_SHAPE'],
  [(x) => nd.putmask(x, MASK, [1, 300]), 'ERR_ND_VALUE'],
  [(x) => nd.place(x, MASK, []), 'ERR_ND_VALUE'],
  [(x) => nd.copyto(x, 0.5), 'ERR_ND_DTYPE'],
  [(x) => nd.copyto(x, 300), 'ERR_ND_VALUE'],
  [(x) => nd.copyto(x, new Uint16Array(4), { casting: 'safe' }), 'ERR_ND_DTYPE'],
  [(x) => nd.copyto(x, new Uint8Array(3)), 'ERR_ND_SHAPE'],
  [(x) => nd.copyto(x, 9, { where: new Uint8Array(4) }), 'ERR_ND_DTYPE'],
  [(x) => nd.copyto(x, 9, { where: [MASK, MASK] }), 'ERR_ND_SHAPE'],
  [(x) => nd.fillDiagonal(x, 9), 'ERR_ND_SHAPE'],
  [(x) => nd.fillDiagonal(x.reshape([2, 2, 1]), 9), 'ERR_ND_SHAPE'],
])('%s throws, and writes nothing', (write, code) => {
  const x = nd.arange(4, { dtype: 'uint8' });
  expectCode(() => write(x), code);
  expect(x.toArray()).toEqual([0, 1, 2, 3]);
});

describe.each([ArrayBuffer, SharedArrayBuffer])('in a %p', (Memory) => {
  test.each<[write: (x: nd.NDArray) => nd.NDArray, expected: number[]]>([
    [(x) => nd.put(x, [3, 2, 1, 0], x), [3, 2, 1, 0]],
    [(x) => nd.putmask(x, MASK, x.flip()), [3, 1, 1, 0]],
    [(x) => nd.place(x, x, x), [0, 0, 1, 2]],
    [(x) => nd.copyto(x, x.flip(), { where: MASK }), [3, 1, 1, 0]],
    [(x) => nd.copyto(x, 9, { where: [1, 0, 0, 1] }), [9, 1, 2, 9]],
    [(x) => nd.add(x, x.flip(), { where: MASK, out: x }), [3, 1, 3, 3]],
    [(x) => nd.fillDiagonal(x.reshape([2, 2]), x.get('::-3')), [3, 1, 2, 0]],
  ])('%s reads its values before it writes', (write, expected) => {
    const x = nd.frombuffer(new Memory(32)).fill([0, 1, 2, 3]);
    expect(write(x).ravel().toArray()).toEqual(expected);
  });

  test('a compiled function writes through a mask to an array made outside', () => {
    const x = nd.frombuffer(new Memory(32));
    nd.compile((values: nd.NDArray) => nd.copyto(x, values, { where: MASK }))(nd.arange(1, 5));
    expect(x.toArray()).toEqual([1, 0, 3, 4]);
  });
});

test('where still refuses choices that are undefined', () => {
  expectCode(() => call('where', MASK, undefined, undefined), 'ERR_ND_ARGUMENT');
});

describe('piecewise', () => {
  const root = (x: nd.NDArray) =>
    nd.piecewise(x, [x.greater(0)], [(part) => part.sqrt(), (part) => part.negative()]);

  test('gives a function only its own elements, and skips one that has none', () => {
    const x = nd.array([
      [1, -2],
      [3, 4],
    ]);
    const unused = jest.fn();
    const result = nd.piecewise(x, [x.greater(0), x.greater(9)], [(part) => part.cumsum(), unused]);
    expect(result.toArray()).toEqual([
      [1, 0],
      [4, 8],
    ]);
    expect(unused).not.toHaveBeenCalled();
  });

  test('takes no NaN into the gradient from where a piece does not apply', () => {
    const slopes = nd.grad((x: nd.NDArray) => root(x).sum())(nd.array([4, -4]));
    expect(slopes.toArray()).toEqual([0.25, -1]);
  });

  test('cannot compile a function, and says what can be', () => {
    expect(expectCode(() => nd.compile(root)(nd.ones(2)), 'ERR_ND_TRACE')).toMatch('select');
  });

  test('survives a piece that disposes the arguments', () => {
    const x = nd.arange(2 ** 14);
    const isLow = x.less(2);
    const vandal = () => {
      x.dispose();
      isLow.dispose();
      return nd.full(2 ** 14, 9).get(':2');
    };
    expect(nd.piecewise(x, isLow, [vandal, nd.copy]).get(':4').toArray()).toEqual([9, 9, 2, 3]);
  });
});
