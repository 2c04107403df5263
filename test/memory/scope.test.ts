import * as nd from 'stridewise';
import { expectCode } from '../support';
import { churn, filled, isAll, isDisposed, SIZES } from './sizes';

const make = () => nd.ones([3]);

test('disposes what was made inside, except what it returns', () => {
  const outside = make();
  const inside: nd.NDArray[] = [];
  const result = nd.scope(() => {
    inside.push(make(), outside.add(1), outside.get('1:'), nd.asarray(new Float32Array(2)));
    return outside.add(2);
  });
  expect(inside.map(isDisposed)).toEqual([true, true, true, true]);
  expect(outside.toArray()).toEqual([1, 1, 1]);
  expect(result.toArray()).toEqual([3, 3, 3]);
});

test.each([undefined, null, 0, 'text', new Float32Array(2)])('passes %p through', (value) => {
  expect(nd.scope(() => value)).toBe(value);
});

test('keeps the arrays in returned lists and plain objects, at any depth', () => {
  const { list, nested, bare } = nd.scope(() => ({
    list: [make(), 1, null, [make()]] as const,
    nested: { deeper: { x: make() } },
    bare: Object.assign(Object.create(null), { x: make() }),
  }));
  const kept = [list[0], list[3][0], nested.deeper.x, bare.x];
  expect(kept.map(isDisposed)).toEqual([false, false, false, false]);
});

test('a returned list keeps only the arrays that it holds, in any order', () => {
  for (const picks of [[0, 1, 2], [2, 1, 0], [0, 1], [0, 1, 1], [1, 2], []]) {
    let made: nd.NDArray[] = [];
    nd.scope(() => {
      made = [make(), make(), make()];
      return picks.map((at) => made[at]);
    });
    expect(made.map((x) => !isDisposed(x))).toEqual([0, 1, 2].map((at) => picks.includes(at)));
  }
});

test('takes a result that holds itself, or one array twice', () => {
  const [first, second] = nd.scope(() => {
    const x = make();
    const cycle: unknown[] = [x, x];
    cycle.push({ cycle });
    return cycle;
  });
  expect(first).toBe(second);
  expect(isDisposed(first as nd.NDArray)).toBe(false);
});

test.each(SIZES)('a returned view keeps the %i bytes that it shares', (size) => {
  const view = nd.scope(() => filled(size, 1).get('::-1'));
  churn(size, 2);
  expect(isAll(view.toTypedArray(), 1)).toBe(true);
});

test.each(SIZES)('an array of %i bytes disposed inside is not released again', (size) => {
  const kept = nd.scope(() => {
    filled(size, 1).dispose();
    return filled(size, 2);
  });
  churn(size, 3);
  expect(isAll(kept.toTypedArray(), 2)).toBe(true);
});

test('does not dispose an `out` from outside', () => {
  const out = make();
  nd.scope(() => void nd.add(out, 1, { out }));
  expect(out.toArray()).toEqual([2, 2, 2]);
});

describe('nested', () => {
  test('an inner result passes to the outer scope', () => {
    let inner = make();
    nd.scope(() => {
      const sibling = make();
      inner = nd.scope(make);
      expect([inner, sibling].map(isDisposed)).toEqual([false, false]);
    });
    expect(isDisposed(inner)).toBe(true);
  });

  test('an array from outside does not, by being returned', () => {
    const outside = make();
    nd.scope(() => void nd.scope(() => outside));
    nd.scope(() => void nd.scope(() => ({ list: [outside] })));
    expect(isDisposed(outside)).toBe(false);
  });

  test("an outer scope's array stays with that scope when an inner one returns it", () => {
    let x = make();
    nd.scope(() => {
      x = make();
      nd.scope(() => void nd.scope(() => x));
      expect(isDisposed(x)).toBe(false);
    });
    expect(isDisposed(x)).toBe(true);
  });
});

describe('keep', () => {
  test('returns its argument, exempt from every enclosing scope', () => {
    let x = make();
    nd.scope(() =>
      nd.scope(() => {
        x = make();
        expect(nd.keep(x)).toBe(x);
      }),
    );
    expect(isDisposed(x)).toBe(false);
  });

  test('holds for an array that is also returned, or belongs to an outer scope', () => {
    const kept: nd.NDArray[] = [];
    nd.scope(() => {
      const outer = make();
      nd.scope(() => void kept.push(nd.keep(outer)));
      kept.push(nd.scope(() => nd.keep(make())));
    });
    expect(kept.map(isDisposed)).toEqual([false, false]);
  });

  test('leaves the array disposable, and works outside any scope', () => {
    const x = nd.keep(make());
    x.dispose();
    expect(isDisposed(x)).toBe(true);
  });
});

describe('on failure', () => {
  test('cleans up, rethrows, and leaves the enclosing scope working', () => {
    const made: nd.NDArray[] = [];
    const fail = () => {
      made.push(make());
      throw new Error('from the function');
    };
    nd.scope(() => {
      expect(() => nd.scope(fail)).toThrow('from the function');
      made.push(make());
      expect(made.map(isDisposed)).toEqual([true, false]);
    });
    expect(made.map(isDisposed)).toEqual([true, true]);
  });

  test('cleans up when a getter on the result throws', () => {
    const made: nd.NDArray[] = [];
    const result = {
      get x(): never {
        throw new Error('from the getter');
      },
    };
    expect(() => nd.scope(() => made.push(make()) && result)).toThrow('from the getter');
    expect(made.map(isDisposed)).toEqual([true]);
  });

  test('refuses a function that returns a promise, and cleans up', () => {
    const made: nd.NDArray[] = [];
    const later = async () => made.push(make());
    expectCode(() => nd.scope(later as never), 'ERR_ND_ARGUMENT');
    expect(made.map(isDisposed)).toEqual([true]);
  });

  test('refuses arguments of the wrong kind', () => {
    expectCode(() => nd.scope(make() as never), 'ERR_ND_ARGUMENT');
    expectCode(() => nd.keep(3 as never), 'ERR_ND_ARGUMENT');
  });
});

test('keep finds each of many arrays, wherever inner scopes have moved it', () => {
  const made = [];
  nd.scope(() => {
    for (let round = 0; round < 500; round++) {
      made.push(...nd.scope(() => [0, 1, 2].map(() => nd.ones(1)).slice(1)));
    }
    for (let at = 0; at < made.length; at += 2) nd.keep(nd.keep(made[at]));
  });
  expect(made.filter((x, at) => isDisposed(x) === (at % 2 === 0))).toHaveLength(0);
});

test('keep of an array from outside spares no other', () => {
  const outside = nd.scope(() => nd.ones(1));
  const inside = [];
  nd.scope(() => {
    inside.push(nd.ones(1));
    nd.keep(outside);
  });
  expect(isDisposed(inside[0])).toBe(true);
});
