// Makes `stridewise` mean the TypeScript sources, so that a test can reach the primitives, which the
// package does not export. It must be a test file's first import.

import { join } from 'node:path';

process.env.STRIDEWISE_PREBUILD ||= join(__dirname, '..', '..');
Object.assign(globalThis, { STRIDEWISE_VERSION: require('../../package.json').version });
jest.mock('stridewise', () => require('../../lib/index'));
