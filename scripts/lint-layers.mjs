// Checks that imports in lib/ and native/ run one way.
import { readdirSync, readFileSync } from 'node:fs';
import { layerFaults } from './support/layers.mjs';
import { fromRoot } from './support/project.mjs';

const files = ['lib', 'native'].flatMap((folder) =>
  readdirSync(fromRoot(folder), { recursive: true, encoding: 'utf8' })
    .filter((name) => /\.(ts|cpp|h)$/.test(name))
    .map((name) => `${folder}/${name.replaceAll('\\', '/')}`),
);
const faults = files.flatMap((file) => layerFaults(file, readFileSync(fromRoot(file), 'utf8')));
for (const fault of faults) console.error(fault);
console.log(`Checked the imports of ${files.length} files: ${faults.length} faults.`);
if (faults.length > 0) process.exitCode = 1;
