// Every op is made of primitives, and they mean the same in any layout.
// CASES_PER_OP=100 tries that many of each op's cases.

import './from-source';
import * as nd from 'stridewise';
import { viewOf } from '../../lib/core/ndarray';
import { wrap } from '../../lib/memory/scope';
import { primitives } from '../../lib/primitives/support/primitive';
import { expectResult, show } from '../support';
import { invoke, operandsOf, sampleFamilies, settle, unlazy } from '../support/cases';
import { audit, audited } from './auditor';
import './audits-without-fixtures';

test.each(sampleFamilies(20))('%s', (_family, cases) => {
  const failures = new Map<string, string>();
  for (const c of cases.filter(({ error }) => error === undefined)) {
    try {
      const expected = unlazy(invoke(c, operandsOf(c)));
      const operands = operandsOf(c);
      const result = audit(operands, () => unlazy(invoke(c, operands)));
      expectResult(result, settle(expected), c.tolerance);
      if (!c.out || !nd.isNDArray(expected)) continue;
      const [args, options] = operandsOf(c);
      const withOut = [args, { ...options, out: nd.zerosLike(expected, { order: 'F' }) }];
      const written = audit(withOut, () => invoke(c, withOut));
      expectResult(written, settle(expected), c.tolerance);
    } catch (error) {
      failures.set(c.op, `${c.op}${show(operandsOf(c, String))}: ${error.message}`.slice(0, 600));
    }
  }
  expect([...failures.values()]).toEqual([]);
});

test('the audit finds a view that was made unseen', () => {
  const x = nd.ones([2, 3]);
  expect(() => audit(x, () => wrap(viewOf(x).reverseAxes()).add(1))).toThrow('no primitive made');
});

test('the audits above have seen every primitive', () => {
  // The elementwise ones share one definition.
  const own = [...primitives.values()].filter(({ fusion }) => fusion?.kind !== 'elementwise');
  expect(own.map(({ name }) => name).filter((name) => !audited.has(name))).toEqual([]);
});
