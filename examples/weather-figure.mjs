/** The four charts of weather.mjs. Observable Plot draws them as SVG, and sharp makes the PNG. */

import * as Plot from '@observablehq/plot';
import { parseHTML } from 'linkedom';
import sharp from 'sharp';
import * as nd from 'stridewise';

/** @typedef {Record<string, nd.NDArray>} Results The arrays of the analysis, by name. */

const [WIDTH, HEIGHT] = [520, 300];
const [GREY, BLUE, ORANGE] = ['#b4b9c0', '#2563b0', '#d9660b'];
const YEARS = { label: null, ticks: [2012, 2013, 2014, 2015, 2016], tickFormat: 'd' };
const { document } = parseHTML('<html></html>');

/** @type {(x: nd.NDArray, y: nd.NDArray, style: Plot.Options) => Plot.Mark} */
const line = (x, y, style) => Plot.line(nd.stack([x, y], 1).toArray({ ndim: 2 }), style);

/** @type {(title: string, options: Plot.PlotOptions) => Buffer} */
function chart(title, { marks = [], x, y }) {
  const heading = Plot.text([title], { frameAnchor: 'top', dy: -26, fontSize: 14 });
  const frame = { width: WIDTH, height: HEIGHT, marginTop: 40, marginBottom: 44, marginLeft: 60 };
  const style = { fontSize: '12px' };
  const label = { labelAnchor: 'center', labelArrow: false };
  const axes = { x: { ...label, ...x }, y: { ...label, grid: true, ...y } };
  const svg = Plot.plot({ document, style, ...frame, ...axes, marks: [...marks, heading] });
  svg.setAttribute('xmlns', 'http://www.w3.org/2000/svg');
  return Buffer.from(svg.outerHTML);
}

/** @type {(results: Results) => Buffer} */
const fitChart = ({ years, temperature, fitted }) =>
  chart('Daily maximum in Seattle, and the fitted seasons', {
    x: YEARS,
    y: { label: '°C' },
    marks: [
      line(years, temperature, { stroke: GREY, strokeWidth: 0.7 }),
      line(years, fitted, { stroke: BLUE, strokeWidth: 2 }),
    ],
  });

/** @type {(results: Results) => Buffer} */
const anomalyChart = ({ years, anomaly, trend, spells }) =>
  chart('What is left: its trend (orange) and slow spells (blue)', {
    x: YEARS,
    y: { label: '°C' },
    marks: [
      line(years, anomaly, { stroke: GREY, strokeWidth: 0.7 }),
      line(years, trend.add(spells), { stroke: BLUE }),
      line(years, trend, { stroke: ORANGE, strokeWidth: 2 }),
    ],
  });

/** @type {(results: Results) => Buffer} */
const spectrumChart = ({ frequencies, power }) =>
  chart('Spectrum of the daily maximum', {
    x: { label: 'Cycles a year', type: 'log', tickFormat: '~g', ticks: [1, 3, 10, 30, 100] },
    y: { label: '°C² per cycle a year', type: 'log', tickFormat: '~g', ticks: [0.01, 0.1, 1, 10] },
    // A logarithmic axis has no place for the frequency 0.
    marks: [line(frequencies.get('1:'), power.get('1:'), { stroke: BLUE })],
  });

/** @type {(results: Results) => Buffer} */
function histogramChart({ earlier, later }) {
  const bins = nd.histogramBinEdges(nd.concatenate([earlier, later]), { bins: 'fd' });
  /** @type {(values: nd.NDArray, fill: string) => Plot.Mark} */
  const bars = (values, fill) => {
    const counts = nd.histogram(values, { bins }).hist.astype('float64');
    const rows = nd.stack([bins.get(':-1'), bins.get('1:'), counts], 1).toArray({ ndim: 2 });
    return Plot.rectY(rows, { x1: '0', x2: '1', y2: '2', y1: 0, fill, fillOpacity: 0.55 });
  };
  return chart('The first two years (blue) and the last two (orange)', {
    x: { label: '°C above the seasons' },
    y: { label: 'Days' },
    marks: [bars(earlier, BLUE), bars(later, ORANGE), Plot.ruleY([0])],
  });
}

/** @type {(path: string, results: Results) => Promise<void>} */
export async function saveFigure(path, results) {
  const charts = [fitChart, anomalyChart, spectrumChart, histogramChart].map((draw, index) => ({
    input: draw(results),
    left: (index % 2) * WIDTH,
    top: Math.floor(index / 2) * HEIGHT,
  }));
  const size = { width: 2 * WIDTH, height: 2 * HEIGHT };
  const page = sharp({ create: { ...size, channels: 3, background: 'white' } });
  await page.composite(charts).png({ palette: true }).toFile(path);
}
