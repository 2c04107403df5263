import { layerFaults } from '../../scripts/support/layers.mjs';

const importing = (name: string) => `import { x } from '${name}';`;

test.each([
  ['lib/ops/shape/roll.ts', importing('../../primitives/shape/roll.js')],
  ['lib/ops/values/print/index.ts', importing('../../support/read.js')],
  ['lib/transforms/compile.ts', importing('./trace/trace.js')],
  ['native/kernels/linalg/qr.cpp', '#include "kernels/products/product.h"'],
])('%s may have %s', (file, text) => {
  expect(layerFaults(file, text)).toEqual([]);
});

test.each([
  ['lib/core/view.ts', importing('../memory/pool.js'), 'lies above lib/core'],
  ['lib/ops/creation/filled.ts', "export * from '../shape/roll.js';", 'lies above'],
  ['lib/ops/shape/roll.ts', importing('../../transforms/compile.js'), 'lies above'],
  ['lib/ops/shape/roll.ts', importing('../../runtime/emit.js'), 'composes primitives'],
  ['lib/transforms/fusion/group.ts', importing('../../primitives/shape/roll.js'), 'no op by name'],
  ['lib/ops/creation/filled.ts', 'view.storage.forWriting()', 'reaches into'],
  ['lib/ops/loose.ts', '', 'in no layer'],
  ['native/kernels/products/gemm.cpp', '#include "kernels/linalg/lu.h"', 'lies above'],
  ['native/runtime/loop.cpp', '#include "addon/buffers.h"', 'lies above'],
])('%s may not have %j', (file, text, reason) => {
  expect(layerFaults(file, text)).toEqual([expect.stringContaining(reason)]);
});
