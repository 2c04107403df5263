// Runs with --zero-fill-buffers, under which Node ends the process if `allocUnsafeSlow` fails.
import assert from 'node:assert/strict';
import * as nd from 'stridewise';

// Node 20 has no buffer of such a length at all.
assert.throws(() => nd.ones([2 ** 40]), { code: /^ERR_ND_(MEMORY|TOO_LARGE)$/ });
assert.equal(nd.ones(1000).sum().item(), 1000);

console.log('passed');
