// Copies the files that @vercel/nft finds for bundled.mjs to the folder that is named.
import assert from 'node:assert/strict';
import { cpSync } from 'node:fs';
import path from 'node:path';
import { nodeFileTrace } from '@vercel/nft';

const { fileList, warnings } = await nodeFileTrace(['bundled.mjs']);
assert.deepEqual([...warnings], []);
for (const file of fileList) cpSync(file, path.join(process.argv[2], file));

// The sources, and the tools that build them, stay behind.
const own = [...fileList].filter((file) => file.includes(`stridewise${path.sep}`));
for (const file of own) assert.match(file, /stridewise.(dist|prebuilds|package\.json)/);
console.log('passed');
