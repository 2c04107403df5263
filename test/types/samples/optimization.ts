import * as nd from 'stridewise';
import { typeOf } from './exact.js';

type Doubles = nd.NDArray<'float64'>;
declare const w: nd.NDArray<'float32'>;
declare const loaded: Record<string, nd.NDArray>;

const params = { w, layers: [{ bias: w.astype('float16') }] };
const optimizer = nd.optim.adam(params, { lr: 0.1, betas: [0.9, 0.99] });
typeOf(optimizer).is<nd.optim.Optimizer<typeof params>>();
optimizer.step(nd.grad((p: typeof params) => p.w.sum())(params));
optimizer.lr *= 0.5;
typeOf(optimizer.stateDict()).is<Record<string, nd.NDArray>>();
optimizer.loadStateDict(loaded);
nd.optim.sgd(w, { momentum: 0.9 }).step([1, 2]);
nd.optim.adamw([w, w.copy()]).step([w, w]);
nd.optim.adamw(loaded).step(loaded);

// @ts-expect-error: a gradient is missing
optimizer.step({ w });
// @ts-expect-error: integers cannot be trained
nd.optim.sgd({ w: w.astype('int32') });
// @ts-expect-error: plain numbers cannot be updated in place
nd.optim.sgd({ w: 1 });
// @ts-expect-error: only sgd has momentum
nd.optim.adam(w, { momentum: 0.9 });

const found = nd.optimize.minimize(
  (x) => {
    typeOf(x).is<Doubles>();
    return x.square().sum();
  },
  w,
  { bounds: [[0, null]] },
);
typeOf(found).is<{ x: Doubles; value: Doubles; iterations: number; converged: boolean }>();

const fit = nd.optimize.curveFit((x, p) => x.multiply(p.get(0)).add(p.get(1)), w, [1, 2], [0, 0]);
typeOf(fit).is<{ parameters: Doubles; covariance: Doubles }>();
