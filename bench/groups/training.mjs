/** One step of training under `compile`: the loss, its gradient and the optimiser's update. */

import { fileURLToPath } from 'node:url';
import { cnn, encoderLayer, logisticRegression, mlp, startTraining } from '../models/learners.mjs';
import { Weights } from '../models/weights.mjs';

/** Enough for the largest of them. */
const WEIGHTS = 1_500_000;

/** @type {import('../harness/groups.mjs').Group} */
export default {
  title: 'A step of training under compile',
  order: 12.5,
  goal: { mean: 1.8, worst: 1 },
  peers: ['torch'],
  workloads(pick) {
    const learners = /** @type {const} */ ([
      [
        'logistic regression',
        logisticRegression,
        'logistic_regression',
        pick([256, 784], [1000, 97]),
      ],
      ['MLP', mlp, 'mlp', pick([128, 784], [75, 500])],
      ['small CNN', cnn, 'cnn', pick([64, 1, 28, 28], [25, 3, 36, 30])],
      ['encoder layer', encoderLayer, 'encoder_layer', pick([8, 128, 256], [5, 77, 160])],
    ]);
    return learners.map(([name, build, inPython, shape]) => ({
      name,
      inputs: {
        x: [...shape],
        y:
          build === encoderLayer
            ? [...shape]
            : { shape: [shape[0]], dtype: 'int64', range: [0, 10] },
        numbers: [WEIGHTS],
      },
      setup: ({ numbers, x, y }) => startTraining(build(new Weights(numbers), x.shape), x, y),
      ours: ({ x, y }, step) => step(x, y),
      pythonFile: fileURLToPath(new URL('../models/learners.py', import.meta.url)),
      pythonSetup: { torch: `step = start_training(${inPython}, numbers, x, y)` },
      torch: 'step()',
      tolerance: 1e-5,
    }));
  },
};
