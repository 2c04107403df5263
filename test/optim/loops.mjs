// Prints how much a loop with no scope grows once it is warm. Each makes over 250 MiB of arrays.
import * as nd from 'stridewise';

const x = nd.linspace(0, 4, 50_000);
const y = x.multiply(-3).exp();
const w = nd.zeros(x.shape);
const optimizer = nd.optim.adam(w);
const loss = (/** @type {nd.NDArray} */ v) => v.subtract(y).square().mean();
const step = () => {
  const { value, grad } = nd.valueAndGrad(loss)(w);
  optimizer.step(grad);
  return value;
};

/** @type {Record<string, [count: number, body: () => unknown]>} */
const LOOPS = {
  plain: [800, step],
  compiled: [800, nd.compile(step)],
  minimize: [40, () => nd.optimize.minimize(loss, x)],
  curveFit: [15, () => nd.optimize.curveFit((t, p) => t.multiply(p).exp(), x, y, [-1])],
};

const [count, body] = LOOPS[process.argv[2]];
const peakAfterLoop = () => {
  for (let done = 0; done < count; done++) body();
  return process.resourceUsage().maxRSS / 1024;
};
const warm = peakAfterLoop();
console.log(JSON.stringify({ grownMiB: peakAfterLoop() - warm }));
