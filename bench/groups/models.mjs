/** Whole networks under `compile`, with random weights. */

import { fileURLToPath } from 'node:url';
import * as nd from 'stridewise';
import { ENCODER, encoder, mobileNetV2, resNet18 } from '../models/models.mjs';
import { Weights } from '../models/weights.mjs';

/** Enough for the largest of them. */
const WEIGHTS = 12_000_000;

/** @type {import('../harness/groups.mjs').Group} */
export default {
  title: 'Whole networks under compile',
  order: 12,
  goal: { mean: 1.1, worst: 0.85 },
  peers: ['torch', 'onnx'],
  workloads(pick) {
    const image = [3, ...pick([224, 224], [200, 260])];
    const networks = /** @type {const} */ ([
      ['encoder', encoder, [pick(128, 101), ENCODER.width]],
      ['MobileNetV2', mobileNetV2, image],
      ['ResNet-18', resNet18, image],
    ]);
    return networks.flatMap(([title, build, shape]) =>
      [1, pick(8, 5)].map((batch) => ({
        name: `${title}, ${batch === 1 ? 'alone' : 'in a batch'}`,
        inputs: { x: [batch, ...shape], numbers: [WEIGHTS] },
        setup: ({ numbers }) => nd.compile(build(new Weights(numbers))),
        ours: ({ x }, network) => network(x),
        pythonFile: fileURLToPath(new URL('../models/models.py', import.meta.url)),
        pythonSetup: {
          torch: `network = in_torch('${build.name}', numbers, x)`,
          onnx: `network = in_onnx('${build.name}', numbers, x)`,
        },
        torch: 'network(x)',
        onnx: 'network(x)',
        tolerance: 1e-4,
      })),
    );
  },
};
