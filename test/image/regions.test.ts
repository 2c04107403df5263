// Labels and boxes at larger sizes than the fixtures have, against plain loops.

import * as nd from 'stridewise';
import { doubles, expectCode, expectSame } from '../support';
import { LENGTHS, random } from './plain';

const { abs, max, min } = Math;
const { image } = nd;

function floodFilled(mask: nd.NDArray, connectivity: 4 | 8): Float64Array {
  const [height, width] = mask.shape;
  const labels = doubles(mask).map((isSet) => (isSet ? -1 : 0));
  const steps = [-1, 0, 1]
    .flatMap((down) => [-1, 0, 1].map((across) => [down, across]))
    .filter(([down, across]) => connectivity === 8 || abs(down + across) === 1);
  let count = 0;
  for (let first = labels.indexOf(-1); first >= 0; first = labels.indexOf(-1, first)) {
    labels[first] = ++count;
    const region = [first];
    for (const at of region) {
      for (const [down, across] of steps) {
        const [y, x] = [Math.floor(at / width) + down, (at % width) + across];
        if (y < 0 || y >= height || x < 0 || x >= width || labels[y * width + x] >= 0) continue;
        labels[y * width + x] = count;
        region.push(y * width + x);
      }
    }
  }
  return labels;
}

test.each([4, 8] as const)('label joins %d neighbours at each density', (connectivity) => {
  for (const least of [0, 50, 100, 150, 220, 256]) {
    const mask = random('uint8', [90, 131], least).greaterEqual(least);
    const { labels, count } = image.label(mask, { connectivity });
    expectSame(labels, floodFilled(mask, connectivity), `from ${least}`);
    expect(count.item()).toBe(labels.max().item());
  }
});

test('any byte but zero is true in a mask', () => {
  const mask = nd.frombuffer(Uint8Array.of(2, 255, 0, 128), { dtype: 'bool', shape: [1, 4] });
  expect(image.label(mask).labels.toArray()).toEqual([[1, 1, 0, 2]]);
  expect(image.erode(mask, [1, 2]).toArray()).toEqual([[true, true, false, false]]);
});

function overlap(a: number[], b: number[]): number {
  const area = ([left, top, right, bottom]: number[]) =>
    max(right - left, 0) * max(bottom - top, 0);
  const shared = area([max(a[0], b[0]), max(a[1], b[1]), min(a[2], b[2]), min(a[3], b[3])]);
  return shared / (area(a) + area(b) - shared);
}

/** Whole coordinates, so that only the division rounds. */
function boxesOf(count: number): number[][] {
  const draws = random('uint8', [count, 4], count).toArray() as number[][];
  return draws.map(([x, y, w, h]) => [
    x >> 2,
    y >> 2,
    (x >> 2) + (w >> 3) + 1,
    (y >> 2) + (h >> 3) + 1,
  ]);
}

describe.each(['float32', 'float64'] as const)('boxes in %s', (dtype) => {
  test('boxIou at each count', () => {
    for (const count of LENGTHS) {
      const [a, b] = [boxesOf(3), boxesOf(count)];
      const exact = nd.array(
        a.map((box) => b.map((other) => overlap(box, other))),
        { dtype },
      );
      const overlaps = image.boxIou(nd.array(a, { dtype }), nd.array(b, { dtype }));
      expectSame(overlaps, doubles(exact), `${count} boxes`);
    }
  });

  test.each([1, 3])('nms at each count, in %d classes', (classCount) => {
    for (const count of LENGTHS) {
      const boxes = boxesOf(count);
      const scores = doubles(random('uint8', [count]));
      const classes = boxes.map((_, i) => i % classCount);
      const kept: number[] = [];
      for (const i of [...boxes.keys()].sort((i, j) => scores[j] - scores[i])) {
        const drops = (j: number) =>
          classes[i] === classes[j] && overlap(boxes[i], boxes[j]) > 0.25;
        if (!kept.some(drops)) kept.push(i);
      }
      const indices = image.nms(nd.array(boxes, { dtype }), scores, {
        classes,
        iouThreshold: 0.25,
      });
      expectSame(indices, Float64Array.from(kept), `${count} boxes`);
    }
  });
});

test('an empty list stands for no boxes', () => {
  expect(image.nms([], []).shape).toEqual([0]);
  expect(image.boxIou([], boxesOf(2)).shape).toEqual([0, 2]);
});

test('under compile, nms asks for a maxCount', () => {
  const suppress = nd.compile((boxes: nd.NDArray) => image.nms(boxes, [1, 2]));
  expect(expectCode(() => suppress(nd.array(boxesOf(2))), 'ERR_ND_TRACE')).toContain('maxCount');
});
