// The general eigenproblem has no NumPy fixture, since its eigenvalues come in no set order.

import './from-source';
import * as nd from 'stridewise';
import { expectNear, random } from '../linalg/matrices';
import { audit, audited } from './auditor';

test.each(['float64', 'complex64'] as const)('eig of %s is made of primitives', (dtype) => {
  const a = random(dtype, [2, 5, 5]);
  const { eigenvalues, eigenvectors } = audit(a, () => nd.linalg.eig(a));
  expectNear(a.matmul(eigenvectors), eigenvectors.multiply(eigenvalues.expandDims(-2)));
  const valuesAlone = audit(a, () => nd.linalg.eigvals(a));
  expectNear(valuesAlone, nd.linalg.eigvals(a));
  expect(audited).toContain('eig');
});
