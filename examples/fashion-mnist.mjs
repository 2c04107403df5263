/**
 * Trains a small convolutional network to tell ten kinds of clothes apart. The training runs in a
 * worker, so the main thread stays free, and here it shows the progress.
 *
 *     apt-get install dataset-fashion-mnist
 *     node examples/fashion-mnist.mjs [--data FOLDER] [--epochs 2] [--images 60000]
 *                                     [--out fashion-mnist.safetensors] [--require ACCURACY]
 *
 * fashion-mnist-data.mjs credits the data set. The weights have PyTorch's names and layouts, and
 * docs/optimization.md shows the module that loads them.
 */

import { existsSync } from 'node:fs';
import { parseArgs } from 'node:util';
import { isMainThread, parentPort, Worker, workerData } from 'node:worker_threads';
import * as nd from 'stridewise';
import { readExamples } from './fashion-mnist-data.mjs';

/** @typedef {import('./fashion-mnist-data.mjs').Examples} Examples */
/** @typedef {Record<string, nd.NDArray<'float32'>>} Weights */
/** @typedef {{ data: string, epochs: number, images: number, out: string }} Settings */
/** @typedef {{ step: number, steps: number, loss: number }} Progress */

const BATCH = 64;
const LEARNING_RATE = 0.004;

/** The shape of each layer's weight, outputs first. */
const LAYERS = {
  conv1: [16, 1, 3, 3],
  conv2: [32, 16, 3, 3],
  hidden: [128, 32 * 7 * 7],
  output: [10, 128],
};

/**
 * Random weights, smaller where a layer has more inputs, so that its outputs keep their size.
 * @param {nd.random.Generator} rng
 * @returns {Weights}
 */
function initialWeights(rng) {
  /** @type {Weights} */
  const weights = {};
  for (const [name, shape] of Object.entries(LAYERS)) {
    const inputs = shape.slice(1).reduce((product, size) => product * size);
    weights[`${name}.weight`] = rng.normal(0, Math.sqrt(1 / inputs), shape).astype('float32');
    weights[`${name}.bias`] = nd.zeros(shape[0], { dtype: 'float32' });
  }
  return weights;
}

/**
 * A score for each kind of clothing, for each image.
 * @param {Weights} weights
 * @param {Examples['images']} images
 * @returns {nd.NDArray}
 */
function predict(weights, images) {
  const { conv2d, linear, maxPool2d, relu } = nd.nn;
  /** @type {nd.NDArray} */
  let x = images.astype('float32').divide(255).reshape([-1, 1, 28, 28]);
  for (const name of ['conv1', 'conv2']) {
    x = conv2d(x, weights[`${name}.weight`], { bias: weights[`${name}.bias`], padding: 1 });
    x = relu(maxPool2d(x, 2));
  }
  x = x.reshape([-1, 32 * 7 * 7]);
  x = relu(linear(x, weights['hidden.weight'], { bias: weights['hidden.bias'] }));
  return linear(x, weights['output.weight'], { bias: weights['output.bias'] });
}

/** @type {(weights: Weights, batch: Examples) => nd.NDArray} */
const lossOf = (weights, { images, labels }) =>
  nd.nn.crossEntropy(predict(weights, images), labels);

/**
 * @param {Examples} examples
 * @param {Settings} settings
 * @param {(progress: Progress) => void} report
 * @returns {Weights}
 */
function train({ images, labels }, settings, report) {
  const rng = nd.random.defaultRng(1);
  const weights = initialWeights(rng);
  const optimizer = nd.optim.adam(weights);

  // Choosing the batch, both passes and the update are traced once, and are then one native call.
  const learnFrom = nd.compile((rows) => {
    const batch = { images: images.get(rows), labels: labels.get(rows) };
    const { value, grad } = nd.valueAndGrad(lossOf)(weights, batch);
    optimizer.step(grad);
    return value;
  });

  const count = Math.min(settings.images, labels.size);
  const steps = settings.epochs * Math.ceil(count / BATCH);
  for (let epoch = 0, step = 0; epoch < settings.epochs; epoch++) {
    const order = rng.permutation(count);
    for (let start = 0; start < count; start += BATCH) {
      optimizer.lr = LEARNING_RATE * (1 - step / steps);
      const loss = learnFrom(order.get(nd.slice(start, start + BATCH)));
      report({ step: ++step, steps, loss: Number(loss.item()) });
    }
  }
  return weights;
}

/** @type {(weights: Weights, examples: Examples) => number} */
function accuracyOf(weights, { images, labels }) {
  let right = 0;
  for (let start = 0; start < labels.size; start += BATCH) {
    const rows = nd.slice(start, start + BATCH);
    const guesses = predict(weights, images.get(rows)).argmax(1);
    right += Number(guesses.equal(labels.get(rows)).sum().item());
  }
  return right / labels.size;
}

/** @type {(settings: Settings) => Promise<void>} */
async function runWorker(settings) {
  const post = (/** @type {object} */ message) => parentPort?.postMessage(message);
  const weights = train(readExamples(settings.data, 'train'), settings, post);
  await nd.save(settings.out, weights);
  post({ accuracy: accuracyOf(weights, readExamples(settings.data, 't10k')) });
}

/**
 * A terminal gets one line that changes, and a log gets ten lines.
 * @param {Progress} progress
 */
function showProgress({ step, steps, loss }) {
  const line = `Step ${step} of ${steps}, loss ${loss.toFixed(3)}, ${process.uptime().toFixed(1)} s`;
  if (process.stdout.isTTY) process.stdout.write(`\r${line}\x1b[K${step === steps ? '\n' : ''}`);
  else if (step % Math.ceil(steps / 10) === 0 || step === steps) console.log(line);
}

/** @type {(message: string) => never} */
function quit(message) {
  console.error(message);
  process.exit(1);
}

function main() {
  const { values } = parseArgs({
    options: {
      data: { type: 'string', default: '/usr/share/datasets/fashion-mnist' },
      epochs: { type: 'string', default: '2' },
      images: { type: 'string', default: '60000' },
      out: { type: 'string', default: 'fashion-mnist.safetensors' },
      require: { type: 'string', default: '0' },
    },
  });
  const { data, out } = values;
  const [epochs, images, required] = [values.epochs, values.images, values.require].map(Number);
  if (![epochs, images].every((count) => Number.isInteger(count) && count > 0)) {
    quit('--epochs and --images must be whole numbers above 0.');
  }
  if (!existsSync(data)) quit(`No folder ${data}: install dataset-fashion-mnist, or pass --data.`);

  const worker = new Worker(new URL(import.meta.url), {
    workerData: { data, epochs, images, out },
  });
  worker.on('message', (/** @type {Progress | { accuracy: number }} */ message) => {
    if ('step' in message) return showProgress(message);
    console.log(`Test accuracy: ${(100 * message.accuracy).toFixed(2)}%`);
    console.log(`Peak memory: ${Math.round(process.resourceUsage().maxRSS / 1024)} MiB`);
    console.log(`Saved ${out}`);
    if (!(message.accuracy >= required)) quit(`The accuracy is below ${values.require}.`);
  });
}

if (isMainThread) main();
else await runWorker(workerData);
