// Emits declarations into dist/, at the same depth as lib/ so that imports of types/ still resolve.
import { mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { fromRoot, runTool } from './support/project.mjs';

// Declarations of deleted sources would otherwise be packed.
mkdirSync(fromRoot('dist'), { recursive: true });
for (const file of readdirSync(fromRoot('dist'), { recursive: true, encoding: 'utf8' })) {
  if (file.endsWith('.d.ts')) rmSync(fromRoot('dist', file));
}

runTool('typescript/bin/tsc', ['-p', 'tsconfig.build.json']);

// Symbol.dispose must resolve whichever `lib` a consumer compiles with.
const entry = fromRoot('dist/index.d.ts');
writeFileSync(entry, `/// <reference lib="esnext.disposable" />\n${readFileSync(entry, 'utf8')}`);

writeFileSync(
  fromRoot('dist/index.d.mts'),
  "import * as nd from './index.js';\n\nexport * from './index.js';\nexport default nd;\n",
);
