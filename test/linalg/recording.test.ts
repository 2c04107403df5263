import * as nd from 'stridewise';
import { expectSameWhenRecorded } from '../support';
import { adjoint, random } from './matrices';

const { linalg } = nd;

const everything = (a: nd.NDArray) => ({
  products: [
    a.matmul(a),
    nd.dot(a, a.get(0)),
    nd.vdot(a, a),
    nd.inner(a, a),
    nd.vecdot(a, a),
    nd.outer(a.get(0), a.get(1)),
    nd.kron(a, a.get(0)),
    nd.tensordot(a, a),
    nd.einsum('ii,jk,kl->l', a, a, a),
    nd.cov(a, { aweights: nd.abs(a.get(0)) }),
    nd.corrcoef(a),
    linalg.cross(a.get(':3'), a.get('3:'), { axis: 0 }),
    linalg.matrixPower(a, -3),
  ],
  measures: [
    linalg.det(a),
    linalg.norm(a),
    linalg.vectorNorm(a, { ord: 3, axis: 0 }),
    linalg.matrixNorm(a, { ord: 'nuc' }),
    linalg.cond(a, { p: 1 }),
    linalg.cond(a),
    linalg.matrixRank(a),
  ],
  inverses: [linalg.solve(a, a.get(0)), linalg.pinv(a), linalg.cholesky(a.matmul(adjoint(a)))],
  slogdet: linalg.slogdet(a),
  qr: linalg.qr(a),
  svd: linalg.svd(a),
  eigh: linalg.eigh(a),
  eig: linalg.eig(a),
  lstsq: linalg.lstsq(a.get(':', ':2'), a.get(0)),
});

const TOLERANCE = { rtol: 1e-10, atol: 1e-10 };

test.each(['float64', 'complex128'] as const)('%s ops can be compiled and offloaded', (dtype) =>
  expectSameWhenRecorded(everything, (seed) => [random(dtype, [6, 6], seed)], TOLERANCE),
);

test('a fault in an offloaded job rejects it', async () => {
  await expect(nd.offload(() => linalg.inv(nd.zeros([2, 3, 3])))).rejects.toMatchObject({
    code: 'ERR_ND_LINALG',
    message: 'linalg.inv: the matrix at batch index [0] is singular',
  });
});
