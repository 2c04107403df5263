/**
 * Projects points onto their principal components, and clusters them there with k-means.
 *
 *     node examples/pca-kmeans.mjs
 *
 * The points are drawn around a few hidden centres, by a generator that matches NumPy's.
 */

import * as nd from 'stridewise';

const POINTS = 20_000;
const FEATURES = 64;
const CLUSTERS = 5;
const COMPONENTS = 4;
const MAX_STEPS = 100;

/** @typedef {nd.NDArray<'float64'>} Matrix */

/** @returns {Matrix} Of shape [POINTS, FEATURES]. */
function drawPoints() {
  const rng = nd.random.defaultRng(7);
  const centres = rng.standardNormal([CLUSTERS, FEATURES]);
  const noise = rng.standardNormal([POINTS / CLUSTERS, CLUSTERS, FEATURES]);
  return noise.multiply(2.5).add(centres).reshape([POINTS, FEATURES]);
}

/** @param {Matrix} points */
function principalComponents(points) {
  const centred = points.subtract(points.mean(0));
  const { S, Vh } = nd.linalg.svd(centred, { fullMatrices: false });
  const variances = S.square();
  return {
    projected: centred.matmul(Vh.get(`:${COMPONENTS}`).T),
    explained: variances.get(`:${COMPONENTS}`).divide(variances.sum()),
  };
}

/**
 * Lloyd's algorithm, starting from the first points.
 * @param {Matrix} points
 */
function kMeans(points) {
  let centres = points.get(`:${CLUSTERS}`);
  for (let steps = 1; ; steps++) {
    const distances = nd.cdist(points, centres, { metric: 'sqeuclidean' });
    const members = distances.argmin(1).expandDims(1).equal(nd.arange(CLUSTERS)).astype('float64');
    const sizes = members.sum(0);
    const moved = members.T.matmul(points).divide(sizes.expandDims(1));
    if (steps === MAX_STEPS || moved.equal(centres).all().item()) {
      return { steps, sizes, inertia: distances.min(1).sum() };
    }
    centres = moved;
  }
}

const points = drawPoints();
const start = performance.now();
const { projected, explained } = nd.scope(() => principalComponents(points));
const { steps, sizes, inertia } = nd.scope(() => kMeans(projected));
const milliseconds = performance.now() - start;

console.log(`Explained variance: ${Array.from(explained.data, (x) => x.toFixed(8)).join(', ')}`);
console.log(`Cluster sizes: ${sizes.data.join(', ')}`);
console.log(`Steps: ${steps}`);
console.log(`Inertia: ${inertia.item().toFixed(4)}`);
console.log(`Time: ${milliseconds.toFixed(1)} ms`);
