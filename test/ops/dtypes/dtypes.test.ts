import * as nd from 'stridewise';
import { replayFamily } from '../../support';

replayFamily('dtype_info');

test('the constants work as operands and indices', () => {
  expect(nd.array([nd.e, nd.pi, -nd.inf, nd.nan]).toArray()).toEqual([
    Math.E,
    Math.PI,
    Number.NEGATIVE_INFINITY,
    Number.NaN,
  ]);
  expect(nd.zeros(3).get(nd.newaxis).shape).toEqual([1, 3]);
});

test('a casting rule may be spelled in camelCase, like other option values', () => {
  expect(nd.canCast('float64', 'float32', { casting: 'sameKind' })).toBe(true);
  expect(nd.canCast('float64', 'int64', { casting: 'sameKind' })).toBe(false);
});
