// Runs under Node's permission model, and may read and write only the working folder.
import assert from 'node:assert/strict';
import { createRequire } from 'node:module';

assert.equal(process.permission.has('fs.read', '/proc/self/maps'), false);
if (process.execArgv.includes('--allow-addons')) {
  process.env.TMPDIR = process.cwd();
  await (await import('./workout.mjs')).workout();
} else {
  const refusal = { code: 'ERR_ND_LOAD', message: /--allow-addons/ };
  assert.throws(() => createRequire(import.meta.url)('stridewise'), refusal);
}
console.log('passed');
