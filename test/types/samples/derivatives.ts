import * as nd from 'stridewise';
import { typeOf } from './exact.js';

type Floats = nd.NDArray<'float32'>;
interface Params {
  readonly layers: readonly { weight: Floats; bias: nd.NDArray<'float64'> | null }[];
  pair: [Floats, Floats];
}
type Gradients = {
  layers: { weight: Floats; bias: nd.NDArray<'float64'> | null }[];
  pair: [Floats, Floats];
};
declare const params: Params;
declare const x: Floats;
declare const loss: (params: Params, x: Floats, power: number) => Floats;

typeOf(nd.grad(loss)(params, x, 2)).is<Gradients>();
typeOf(nd.grad(loss, { argnums: 1 })(params, [1, 2], 2)).is<Floats>();
typeOf(nd.grad(loss, { argnums: [1, 0] })(params, x, 2)).is<[Floats, Gradients]>();
typeOf(nd.grad(nd.grad((own) => own.sin()))(0.5)).is<nd.NDArray>();
typeOf(nd.compile(nd.grad(loss))(params, x, 2)).is<Gradients>();
// @ts-expect-error An argument that is not differentiated arrives as it is.
nd.grad(loss)(params, [1, 2], 2);
// @ts-expect-error
nd.grad((own: Floats) => own.item());

typeOf(nd.valueAndGrad(loss)(params, x, 2)).is<{ value: Floats; grad: Gradients }>();
typeOf(nd.valueAndGrad((own) => own.sum())(x).grad).is<nd.NDArray>();
const withAux = (own: Floats): { value: Floats; aux: string } => ({ value: own.sum(), aux: '' });
typeOf(nd.valueAndGrad(withAux, { hasAux: true })(x)).is<{
  value: Floats;
  grad: Floats;
  aux: string;
}>();
// @ts-expect-error
nd.valueAndGrad(withAux);

const { value, pullback } = nd.vjp((a: Floats, b: Params) => ({ y: a.add(b.pair[0]) }), x, params);
typeOf(value).is<{ y: Floats }>();
typeOf(pullback({ y: [1, 2] })).is<[Floats, Gradients]>();

typeOf(nd.jacobian((own: Params) => ({ y: own.pair[0] }))(params)).is<{ y: Gradients }>();
typeOf(nd.hessian((own: { w: Floats }) => own.w.sum())({ w: x })).is<{ w: { w: Floats } }>();
typeOf(nd.vmap(nd.grad(loss), { inAxes: [null, 0, null] })(params, x, 2)).is<Gradients>();
typeOf(nd.stopGradient(params)).is<Gradients>();

const custom = nd.customGrad(
  (own: Floats, factor: number) => own.multiply(factor),
  (g, _own, factor, y) => [g.multiply(y).multiply(factor), null],
);
typeOf(custom(x, 2)).is<Floats>();
typeOf(
  nd.customGrad(
    (own) => own.copy(),
    (g) => g,
  )(x),
).is<nd.NDArray>();
