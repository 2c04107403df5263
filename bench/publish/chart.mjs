/** An SVG chart with a row for each workload, and a mark for each peer's time over ours. */

import { formatOutcome, formatSpeed, jsSpeedOf, speedOf } from '../harness/figures.mjs';
import { JS_LIBRARIES, pythonTimes } from '../harness/libraries.mjs';

/** @typedef {import('../harness/measure.mjs').Timings} Timings */
/** @typedef {(ratio: number) => number} Scale */

const WIDTH = 900;
const ROW = 17;
const TOP = 106;
/** Where each part of a row starts, or for the two speeds, ends. */
const X = { margin: 16, plot: 200, plotEnd: 630, speed: 690, jsSpeed: 745, absent: 762 };

/** Each peer has a shape as well as a colour, and the colours suit either background. */
const MARKS = {
  numpy: { title: 'NumPy', colour: '#2f81f7', path: 'M-4.5 0a4.5 4.5 0 1 0 9 0a4.5 4.5 0 1 0-9 0' },
  torch: { title: 'PyTorch', colour: '#e8710a', path: 'M-4-4h8v8h-8z' },
  jaxJit: {
    title: 'jax.jit',
    colour: '#d6409f',
    path: 'M-1.7-5h3.4v3.3h3.3v3.4h-3.3v3.3h-3.4v-3.3h-3.3v-3.4h3.3z',
  },
  faiss: {
    title: 'faiss',
    colour: '#7d8590',
    path: 'M-4.5-2.5l2-2 2.5 2.5 2.5-2.5 2 2-2.5 2.5 2.5 2.5-2 2-2.5-2.5-2.5 2.5-2-2 2.5-2.5z',
  },
  opencv: { title: 'OpenCV', colour: '#1b9fb5', path: 'M-5-2h10v4h-10z' },
  onnx: { title: 'ONNX RT', colour: '#a0663f', path: 'M-2-5h4v10h-4z' },
  numpyTs: { title: 'numpy-ts', colour: '#12a37f', path: 'M0-5.5 5.5 0 0 5.5-5.5 0z' },
  tfjs: { title: 'TF.js', colour: '#b8960c', path: 'M0-5 5.2 4h-10.4z' },
  jax: { title: 'jax-js', colour: '#b862d9', path: 'M0 5 5.2-4h-10.4z' },
};

/** It paints its own background, since a page's theme need not be the system's. */
const STYLE = `
  text { font: 12px system-ui, sans-serif; fill: #1f2328 }
  .page { fill: #fff } .stripe { fill: #8080801a } .behind { fill: #f851492e }
  .grid { stroke: #80808059 } .ours { stroke: #1f2328; stroke-width: 1.5 }
  .bold { font-weight: 600 } .note { font-size: 11px; fill: #59636e }
  .loss { font-weight: 700; fill: #cf222e } .end { text-anchor: end } .middle { text-anchor: middle }
  @media (prefers-color-scheme: dark) {
    text { fill: #e6edf3 } .page { fill: #0d1117 } .ours { stroke: #e6edf3 }
    .note { fill: #9198a1 } .loss { fill: #ff7b72 }
  }`;

/** @type {(x: number, y: number, words: string, classes?: string) => string} */
const text = (x, y, words, classes = '') => {
  const escaped = words.replaceAll('&', '&amp;').replaceAll('<', '&lt;');
  return `<text x="${x}" y="${y + 4}"${classes && ` class="${classes}"`}>${escaped}</text>`;
};

/** @type {(x: number, y: number, width: number, height: number, name: string) => string} */
const box = (x, y, width, height, name) =>
  `<rect x="${x}" y="${y}" width="${width}" height="${height}" class="${name}"/>`;

/** @type {(key: string, x: number, y: number) => string} */
const mark = (key, x, y) => `<use href="#${key}" x="${x}" y="${y}"/>`;

/**
 * @param {Timings} timings
 * @returns {[string, number][]} Each peer that gave the right result, with its time over ours.
 */
function ratiosOf(timings) {
  const { ours, js = {} } = timings;
  /** @type {[string, number][]} */
  const times = pythonTimes(timings);
  for (const [key, { seconds, wrong }] of Object.entries(js)) {
    if (seconds && !wrong) times.unshift([key, seconds]);
  }
  return times.map(([key, seconds]) => [key, seconds / ours]);
}

/**
 * @param {string} name
 * @param {Timings} timings
 * @param {number} y
 * @param {Scale} scale
 * @returns {string}
 */
function drawRow(name, timings, y, scale) {
  /** @type {(x: number, speed: number | undefined) => string} */
  const figure = (x, speed) =>
    speed === undefined ? '' : text(x, y, formatSpeed(speed), speed < 1 ? 'end loss' : 'end');
  const absent = JS_LIBRARIES.flatMap(({ key }) => {
    const outcome = timings.js?.[key];
    if (outcome === undefined) return [];
    if (outcome.wrong) return [[key, 'wrong']];
    return outcome.seconds ? [] : [[key, formatOutcome(outcome)]];
  });
  return [
    text(X.margin + 8, y, name),
    ...ratiosOf(timings).map(([key, ratio]) => mark(key, scale(ratio), y)),
    figure(X.speed, speedOf(timings)),
    figure(X.jsSpeed, jsSpeedOf(timings)),
    ...absent.map(([key, why], i) => {
      const x = X.absent + 6 + i * 45;
      return mark(key, x, y) + text(x + 7, y, why, 'note');
    }),
  ].join('');
}

/**
 * @param {number[]} ticks
 * @param {number} bottom
 * @param {Scale} scale
 * @returns {string[]}
 */
function drawFrame(ticks, bottom, scale) {
  return [
    text(X.margin, 20, "Each library's time over that of stridewise, on a log scale", 'bold'),
    ...Object.entries(MARKS).map(([key, { title }], i) => {
      const x = X.margin + 6 + i * 92;
      return mark(key, x, 44) + text(x + 11, 44, title);
    }),
    box(X.plot, TOP, scale(1) - X.plot, bottom - TOP, 'behind'),
    text(scale(1) - 8, TOP - 30, '← stridewise is slower', 'end loss'),
    text(scale(1) + 8, TOP - 30, 'stridewise is faster →', 'bold'),
    text(X.jsSpeed, TOP - 30, 'Against the fastest in', 'end note'),
    text(X.speed, TOP - 11, 'Python', 'end bold'),
    text(X.jsSpeed, TOP - 11, 'JS', 'end bold'),
    text(X.absent, TOP - 11, 'No result', 'bold'),
    ...ticks.map(
      (tick) =>
        `<path d="M${scale(tick)} ${TOP}V${bottom}" class="${tick === 1 ? 'ours' : 'grid'}"/>` +
        [TOP - 11, bottom + 12]
          .map((y) => text(scale(tick), y, `${tick}×`, 'middle note'))
          .join(''),
    ),
  ];
}

/**
 * @param {import('./index.mjs').MeasuredGroup[]} groups
 * @returns {string}
 */
export function drawChart(groups) {
  const powers = groups
    .flatMap(({ rows }) => rows.flatMap(({ timings }) => ratiosOf(timings)))
    .map(([, ratio]) => Math.log10(ratio));
  const low = Math.floor(Math.min(-1, ...powers));
  const high = Math.max(1, ...powers) + 0.1;
  /** @type {Scale} */
  const scale = (ratio) =>
    Math.round(X.plot + ((Math.log10(ratio) - low) / (high - low)) * (X.plotEnd - X.plot));
  const ticks = Array.from({ length: Math.floor(high) - low + 1 }, (_, i) =>
    Number(`1e${low + i}`),
  );

  const body = [];
  let y = TOP;
  for (const { title, rows } of groups) {
    body.push(box(0, y, WIDTH, ROW + 8, 'page'), text(X.margin, y + 15, title, 'bold'));
    y += ROW + 8;
    for (const [i, { name, timings }] of rows.entries()) {
      if (i % 2 === 0) body.push(box(X.margin, y, WIDTH - 2 * X.margin, ROW, 'stripe'));
      body.push(drawRow(name, timings, y + ROW / 2, scale));
      y += ROW;
    }
  }

  const height = y + 30;
  const shapes = Object.entries(MARKS).map(
    ([key, { colour, path }]) => `<path id="${key}" d="${path}" fill="${colour}" opacity=".9"/>`,
  );
  return [
    `<svg xmlns="http://www.w3.org/2000/svg" width="${WIDTH}" height="${height}" viewBox="0 0 ${WIDTH} ${height}">`,
    `<style>${STYLE}\n</style>`,
    `<defs>${shapes.join('')}</defs>`,
    box(0, 0, WIDTH, height, 'page'),
    ...drawFrame(ticks, y, scale),
    ...body,
    '</svg>\n',
  ].join('\n');
}
