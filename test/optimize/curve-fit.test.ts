import * as nd from 'stridewise';
import { type Dense, expectCode, loadFixture, toNd } from '../support';
import { MODELS } from './problems';

type Fit = { name: keyof typeof MODELS } & Record<
  'x' | 'y' | 'p0' | 'parameters' | 'covariance',
  Dense
>;

const { curveFit } = nd.optimize;
const { assertAllclose } = nd.testing;
const { decay, peak, logarithm } = MODELS;
const { fits } = loadFixture<{ fits: Fit[] }>('optimization').tables;
const line = (x: nd.NDArray, [a, b]: nd.NDArray) => x.multiply(a).add(b);
const times = nd.linspace(0, 4, 20);

test.each(fits)('$name, problem $#, agrees with SciPy', ({ name, x, y, p0, ...expected }) => {
  const { parameters, covariance } = curveFit(MODELS[name], toNd(x), toNd(y), toNd(p0));
  assertAllclose(parameters, toNd(expected.parameters), { rtol: 1e-6, strict: true });
  // SciPy's Jacobian comes from differences.
  const errors = nd.diag(toNd(expected.covariance)).sqrt();
  const unit = nd.outer(errors, errors);
  assertAllclose(covariance.divide(unit), toNd(expected.covariance).divide(unit), { atol: 1e-3 });
});

test('exact data gives the parameters to nearly every digit', () => {
  const { parameters } = curveFit(decay, times, decay(times, nd.array([2, 3, 0])), [1, 1, 1]);
  assertAllclose(parameters, [2, 3, 0], { atol: 1e-12 });
});

test('it solves equations, where y is all zeros', () => {
  const { parameters } = curveFit((x, p) => p.square().subtract(x), [2, 3], [0, 0], [1, 1]);
  assertAllclose(parameters, nd.sqrt([2, 3]), { rtol: 1e-11 });
});

test('a start at zero reaches parameters of any size', () => {
  const y = line(times, nd.array([3e40, -2e40]));
  assertAllclose(curveFit(line, times, y, [0, 0]).parameters, [3e40, -2e40]);
});

test('a model that rounds to float32 converges as far as it can', () => {
  const y = decay(times, nd.array([2, 3, 1]));
  const { parameters } = curveFit((x, p) => decay(x, p).astype('float32'), times, y, [1, 1, 0]);
  assertAllclose(parameters, [2, 3, 1], { rtol: 1e-5 });
});

test('differences stand in where the chain rule gives NaN', () => {
  const stretched = (x: nd.NDArray, [a, b]: nd.NDArray) => x.divide(a).power(b).negative().exp();
  const y = stretched(times, nd.array([2, 0.7]));
  assertAllclose(curveFit(stretched, times, y, [1, 0.5]).parameters, [2, 0.7]);
});

test('a parameter that is read as a number is fitted too', () => {
  const model = (x: nd.NDArray, p: nd.NDArray<'float64'>) => x.multiply(p.get(0)).add(p.item(1));
  assertAllclose(curveFit(model, times, times.multiply(2).add(3), [1, 1]).parameters, [2, 3]);
});

test('a fit of 100,000 points calls the model a few dozen times', () => {
  const x = nd.linspace(0, 4, 100_000);
  const y = decay(x, nd.array([2, 3, 1])).add(nd.random.defaultRng(1).normal(0, 0.1, x.shape));
  const model = jest.fn(decay);
  const { parameters, covariance } = curveFit(model, x, y, [1, 1, 0]);
  const deviations = parameters.subtract([2, 3, 1]).divide(nd.diag(covariance).sqrt());
  expect(deviations.abs().max().item()).toBeLessThan(4);
  expect(model.mock.calls.length).toBeLessThan(40);
});

test('the covariance is infinite where the data cannot give it', () => {
  const infinite = nd.full([2, 2], Infinity);
  assertAllclose(curveFit(line, [0, 1], [1, 3], [0, 0]).covariance, infinite);
  const y = times.multiply(6).add(times.sin());
  const { parameters, covariance } = curveFit((x, p) => x.multiply(p.prod()), times, y, [1, 2]);
  assertAllclose(parameters.prod(), times.dot(y).divide(times.dot(times)));
  assertAllclose(covariance, infinite);
});

test('a minimum may have a singular Jacobian', () => {
  // Jennrich and Sampson's problem, whose two rates meet.
  const x = nd.arange(1, 11);
  const model = (t: nd.NDArray, p: nd.NDArray) => nd.outer(t, p).exp().sum(1);
  const y = x.multiply(2).add(2);
  const { parameters } = curveFit(model, x, y, [0.3, 0.4]);
  const gradient = nd.grad((p) => model(x, p).subtract(y).square().mean())(parameters);
  assertAllclose(gradient, [0, 0], { atol: 1e-2 });
  assertAllclose(parameters.get(0), parameters.get(1), { rtol: 1e-3 });
});

test.each<[string, () => unknown]>([
  ['a peak far from the data', () => curveFit(peak, times, times, [1, 1000, 1])],
  [
    'a best fit at infinity',
    () => curveFit((x, [a]) => x.divide(a.log()), times, times.multiply(0), [2]),
  ],
  [
    'a best fit outside the domain',
    () => curveFit((x, [a]) => x.multiply(a.sqrt()), times, times.negative(), [1]),
  ],
])('%s throws', (_, fit) => {
  expect(expectCode(fit, 'ERR_ND_LINALG')).toMatch(/did not converge.*stopped at \[/);
});

test('bad arguments are refused', () => {
  expect(expectCode(() => curveFit(decay, [1, 2], [1, 2], [1, 1, 1]), 'ERR_ND_SHAPE')).toMatch(
    'y has 2 and p0 has 3',
  );
  expect(expectCode(() => curveFit(line, [1, 2], [1, Number.NaN], [1, 1]), 'ERR_ND_VALUE')).toMatch(
    'y must be finite, but element 1 is NaN',
  );
  expect(expectCode(() => curveFit(logarithm, times, times, [1, 2]), 'ERR_ND_VALUE')).toMatch(
    'at p0',
  );
  expectCode(() => curveFit(line, times, times, []), 'ERR_ND_SHAPE');
  expectCode(() => curveFit(line, times.reshape([20, 1]), times, [1, 1]), 'ERR_ND_SHAPE');
  expectCode(() => curveFit(() => 1 as never, times, times, [1]), 'ERR_ND_ARGUMENT');
  expectCode(() => curveFit((x) => x.greater(1), times, times, [1]), 'ERR_ND_DTYPE');
  expectCode(() => curveFit((x) => x.fill(0), times, times, [1]), 'ERR_ND_READONLY');
  expectCode(() => nd.compile(() => curveFit(line, times, times, [1, 1]))(), 'ERR_ND_TRACE');
});
