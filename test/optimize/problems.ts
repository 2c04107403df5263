// The functions that scripts/fixtures/families/optimization.py gives to SciPy, under the same names.

import * as nd from 'stridewise';

type Doubles = nd.NDArray<'float64'>;

export const OBJECTIVES = {
  rosenbrock(x: Doubles): nd.NDArray {
    const [head, tail] = [x.get(':-1'), x.get('1:')];
    return tail.subtract(head.square()).square().multiply(100).add(head.subtract(1).square()).sum();
  },
  beale: (x: Doubles): nd.NDArray =>
    x.get(1).power([1, 2, 3]).subtract(1).multiply(x.get(0)).add([1.5, 2.25, 2.625]).square().sum(),
  chain(x: Doubles): nd.NDArray {
    const load = x.multiply(nd.arange(x.size).divide(8).sin()).sum();
    return x.get('1:').subtract(x.get(':-1')).square().sum().multiply(50).add(load);
  },
  entropy: (x: Doubles): nd.NDArray => x.log().add(nd.arange(x.size)).multiply(x).sum(),
};

export const MODELS = {
  decay: (x, [a, b, c]) => x.multiply(b).negative().exp().multiply(a).add(c),
  peak: (x, [a, b, c]) => x.subtract(b).divide(c).square().negative().exp().multiply(a),
  saturation: (x, [a, b]) => x.multiply(b).negative().expm1().negative().multiply(a),
  thermistor: (x, [a, b, c]) => b.divide(x.add(c)).exp().multiply(a),
  logarithm: (x, [a, b]) => x.subtract(b).log().multiply(a),
  powerLaw: (x, [a, b]) => x.power(b).multiply(a),
  plane: ([u, v], [a, b, c]) => u.multiply(a).add(v.multiply(b)).add(c),
} satisfies Record<string, (x: Doubles, p: Doubles) => nd.NDArray>;
