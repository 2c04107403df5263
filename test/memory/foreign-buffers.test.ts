// A caller can detach, shrink or share the memory behind an array, even in the middle of a call.

import { MessageChannel } from 'node:worker_threads';
import * as nd from 'stridewise';
import { detach, expectCode } from '../support';
import { churn, filled, isAll, SIZES } from './sizes';
import { USES } from './uses';

interface Resizable extends ArrayBuffer {
  resize(byteLength: number): void;
}

const resizable = (byteLength: number): Resizable =>
  Reflect.construct(ArrayBuffer, [byteLength, { maxByteLength: 2 * byteLength }]);

const matrixOver = (buffer: ArrayBufferLike) =>
  nd.asarray(new Float64Array(buffer), { shape: [4, 4] });

function shrunkTo(byteLength: number): nd.NDArray<'float64'> {
  const buffer = resizable(128);
  const x = matrixOver(buffer);
  buffer.resize(byteLength);
  return x;
}

const LOSSES: Record<string, () => nd.NDArray<'float64'>> = {
  detached() {
    const buffer = new ArrayBuffer(128);
    const x = matrixOver(buffer);
    detach(buffer);
    return x;
  },
  'posted to another thread'() {
    const x = nd.ones([4, 4]);
    const { port1 } = new MessageChannel();
    port1.postMessage(null, [x.data.buffer as ArrayBuffer]);
    port1.close();
    return x;
  },
  'shrunk by an element': () => shrunkTo(120),
  'shrunk to nothing': () => shrunkTo(0),
};

describe.each(Object.keys(LOSSES))('an array whose buffer was %s', (loss) => {
  test.each(Object.keys(USES))('is refused: %s', (use) => {
    const x = LOSSES[loss]();
    expectCode(() => USES[use](x), 'ERR_ND_DETACHED');
  });

  test('leaves `out` unchanged, and can be disposed', () => {
    const x = LOSSES[loss]();
    const out = nd.full([4, 4], 7);
    expectCode(() => nd.add(x, 1, { out }), 'ERR_ND_DETACHED');
    expect([...out.toTypedArray()]).toEqual(new Array(16).fill(7));
    x.dispose();
    expectCode(() => x.copy(), 'ERR_ND_DISPOSED');
  });
});

test('a typed array that is already detached is refused', () => {
  const values = new Float32Array(4);
  detach(values.buffer);
  expectCode(() => nd.asarray(values), 'ERR_ND_DETACHED');
  expectCode(() => nd.array(values), 'ERR_ND_DETACHED');
  expectCode(() => nd.frombuffer(values, { dtype: 'uint8' }), 'ERR_ND_DETACHED');
});

test('an array keeps its shape and values when its buffer grows', () => {
  const buffer = resizable(16);
  const x = nd.asarray(new Float64Array(buffer).fill(3));
  buffer.resize(32);
  expect(x.add(1).toArray()).toEqual([4, 4]);
  expect(x.data.length).toBe(2);
});

test('WebAssembly memory works until it grows', () => {
  const { Memory } = Reflect.get(globalThis, 'WebAssembly');
  const memory = new Memory({ initial: 1 });
  const x = nd.asarray(new Float32Array(memory.buffer, 64, 2).fill(3));
  expect(x.add(1).toArray()).toEqual([4, 4]);
  memory.grow(1);
  expectCode(() => x.add(1), 'ERR_ND_DETACHED');
});

describe('a SharedArrayBuffer', () => {
  test('is read and written in place', () => {
    const values = new Int32Array(new SharedArrayBuffer(24), 8, 3);
    const x = nd.asarray(values);
    values.set([1, 2, 3]);
    nd.roll(x.multiply(2), 1, { out: x });
    expect([...new Int32Array(values.buffer)]).toEqual([0, 0, 6, 2, 4, 0]);
    expect(x.data.buffer).toBe(values.buffer);
    expect(x.isPrivate).toBe(false);
  });

  test('overlaps with a second handle on the same memory', () => {
    const buffer = new SharedArrayBuffer(4 * 5000);
    const values = new Int32Array(buffer);
    values.forEach((_, i) => {
      values[i] = i;
    });
    const twin = nd.asarray(new Int32Array(structuredClone(buffer)));
    nd.add(nd.asarray(values).get('::-1'), 0, { out: twin });
    expect(values.every((value, i) => value === 4999 - i)).toBe(true);
  });
});

describe('a getter that runs in the middle of a call', () => {
  type Bytes = nd.NDArray<'uint8'>;

  /** A list of one number, whose reading has a side effect. */
  const listThat = (effect: () => void, value: number): number[] =>
    Object.defineProperty([value], 0, {
      get() {
        effect();
        return value;
      },
    });

  const CALLS: Record<string, (x: Bytes, effect: () => void) => unknown> = {
    operand: (x, effect) => nd.add(x, listThat(effect, 1)),
    option: (x, effect) =>
      nd.add(x, x, {
        get out() {
          effect();
          return undefined;
        },
      }),
    shift: (x, effect) => nd.roll(x, listThat(effect, 1)),
    axis: (x, effect) => nd.roll(x, 1, { axis: listThat(effect, 0) }),
    reps: (x, effect) => nd.tile(x, listThat(effect, 2)),
    dims: (x, effect) => nd.broadcastAlong('add', x, x, listThat(effect, 0)),
    shape: (x, effect) => nd.reshape(x, listThat(effect, -1)).copy(),
    axes: (x, effect) => nd.transpose(x, listThat(effect, 0)).copy(),
    value: (x, effect) => x.set(':', listThat(effect, 1)),
  };

  describe.each(Object.keys(CALLS))('on the %s', (name) => {
    test.each(SIZES)('cannot make it use %i disposed bytes', (size) => {
      const x = filled(size, 1);
      const heirs: Bytes[] = [];
      const effect = () => {
        x.dispose();
        heirs.push(nd.keep(filled(size, 9)));
      };
      expectCode(() => CALLS[name](x, effect), 'ERR_ND_DISPOSED');
      expect(heirs.every((heir) => isAll(heir.toTypedArray(), 9))).toBe(true);
    });

    test('cannot make it use detached memory', () => {
      const x = filled(100_003, 1);
      const { buffer } = x.data;
      const effect = () => buffer.byteLength > 0 && detach(buffer);
      expectCode(() => CALLS[name](x, effect), 'ERR_ND_DETACHED');
    });
  });

  test('keeps the arrays that it makes', () => {
    const made: Bytes[] = [];
    nd.add(
      filled(24, 1),
      listThat(() => made.push(filled(2, 9)), 1),
    );
    expect(made[0].toArray()).toEqual([9, 9]);
  });

  test('may run other ops, and move the operand by exposing it', () => {
    const x = filled(24, 1);
    const effect = () => {
      x.data.fill(5);
      churn(24, 9);
    };
    expect(nd.add(x, listThat(effect, 1)).toArray()).toEqual(new Array(24).fill(6));
  });
});
