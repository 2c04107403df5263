// Transforms form a stack, and see calls of primitives with their attributes.

import './from-source';
import * as nd from 'stridewise';
import { MULTIPLY } from '../../lib/primitives/elementwise/common';
import { declare, primitives } from '../../lib/primitives/support/primitive';
import { perform, stack, type Transform, within } from '../../lib/primitives/support/stack';

function logger(log: string[], label = ''): Transform {
  return {
    handle(call) {
      log.push(label + call.primitive.name);
      return perform(call);
    },
  };
}

function namesIn(body: () => unknown): string[] {
  const log: string[] = [];
  within(logger(log), body);
  return log;
}

const x = nd.array([
  [1, 2],
  [3, 4],
]);

test.each<[() => unknown, string[]]>([
  [() => x.add(x), ['add']],
  [() => x.mean(0), ['sum', 'constant', 'divide']],
  [() => x.roll(1, { axis: 0 }), ['roll']],
  [() => x.astype('int32'), ['cast']],
])('%s calls %j', (body, names) => {
  expect(namesIn(body)).toEqual(names);
});

test('a call has its attributes, and its out', () => {
  const out = nd.zeros(2);
  const handle = jest.fn((call) => perform(call));
  within({ handle }, () => x.sum(1, { out }));
  const [[call]] = handle.mock.calls;
  expect(call.attributes).toMatchObject({ axes: [1], keepdims: false, dtype: { name: 'float64' } });
  expect([call.out.shape, out.toArray()]).toEqual([[2], [3, 7]]);
});

test('the innermost transform comes first, and its own calls go to those beneath', () => {
  const log: string[] = [];
  const addAsMultiply: Transform = {
    handle: ({ inputs, attributes }) => [MULTIPLY(inputs, attributes as never)],
  };
  const result = within(logger(log, 'outer '), () =>
    within(addAsMultiply, () => within(logger(log, 'inner '), () => x.add(x))),
  );
  expect(log).toEqual(['inner add', 'outer multiply']);
  expect(result.get(1).toArray()).toEqual([9, 16]);
});

test('a transform works inside compile, and around a compiled function', () => {
  const log: string[] = [];
  const inside = nd.compile((y) => within(logger(log), () => y.exp().sum()));
  expect(inside.explain(x)).toContain('fused{exp, sum}');
  expect(log).toEqual(['exp', 'sum']);

  const around = nd.compile((y) => y.exp().sum());
  around(x);
  expect(namesIn(() => around(x))).toEqual(['exp', 'sum']);
});

test('an error turns the transform off', () => {
  expect(() => namesIn(() => x.add([1, 2, 3]))).toThrow('do not broadcast');
  expect(stack.top).toBeUndefined();
});

test('a name has one definition', () => {
  expect(() => declare(primitives.get('roll'))).toThrow('two primitives are named roll');
});
