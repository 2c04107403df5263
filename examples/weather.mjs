/**
 * An everyday analysis: fits the seasons to four years of daily temperatures, detrends and filters
 * what is left, takes the spectrum, tests whether the later years were warmer, and draws it all.
 *
 *     node examples/weather.mjs [weather.png]
 *
 * The data are Seattle's from 2012 to 2015, by NOAA's National Climatic Data Center, a work of the
 * US government, from the package vega-datasets.
 */

import { fileURLToPath } from 'node:url';
import * as nd from 'stridewise';
import { saveFigure } from './weather-figure.mjs';

const DAYS_PER_YEAR = 365.25;
const FIRST_YEAR = 2012;
const DAYS_PER_BLOCK = 30;

/**
 * A yearly wave, whose parameters are its mean, its amplitude, and the day of its peak.
 * @type {(days: nd.NDArray, parameters: nd.NDArray) => nd.NDArray}
 */
function seasons(days, [mean, amplitude, peak]) {
  const phase = days.subtract(peak).multiply((2 * Math.PI) / DAYS_PER_YEAR);
  return phase.cos().multiply(amplitude).add(mean);
}

/**
 * Welch's t-test, which does not assume that the two samples have one variance.
 * @type {(a: nd.NDArray, b: nd.NDArray) => { difference: number, t: number, p: number }}
 */
function compareMeans(a, b) {
  const [errorA, errorB] = [a, b].map((x) => x.var({ ddof: 1 }).toNumber() / x.size);
  const difference = a.mean().subtract(b.mean()).toNumber();
  const t = difference / Math.sqrt(errorA + errorB);
  const freedom =
    (errorA + errorB) ** 2 / (errorA ** 2 / (a.size - 1) + errorB ** 2 / (b.size - 1));
  return { difference, t, p: 2 * nd.special.stdtr(freedom, -Math.abs(t)).toNumber() };
}

// The file has a row for each day.
const file = new URL('../data/seattle-weather.csv', import.meta.resolve('vega-datasets'));
const { values } = await nd.loadCsv(fileURLToPath(file), { columns: ['temp_max'] });
const temperature = values.ravel();
const days = nd.arange(temperature.size);
const years = days.divide(DAYS_PER_YEAR).add(FIRST_YEAR);

const { parameters, covariance } = nd.optimize.curveFit(seasons, days, temperature, [15, 10, 200]);
const fitted = seasons(days, parameters);
const anomaly = temperature.subtract(fitted);

// What is left has a trend, and spells of weather about that. The filter keeps those of over a month.
const line = nd.polyfit(years, anomaly, 1);
const trend = nd.polyval(line, years);
const lowPass = nd.signal.butter(4, 12, { fs: DAYS_PER_YEAR });
// The default padding would pin the result to the first and last days' own values.
const padding = /** @type {const} */ ({ padtype: 'even', padlen: 90 });
const spells = nd.signal.sosfiltfilt(lowPass, nd.signal.detrend(anomaly), padding);

const { frequencies, power } = nd.signal.welch(temperature, { fs: DAYS_PER_YEAR, nperseg: 730 });

// One day is much like the next, so the test takes the means of blocks, which are less alike.
const wholeBlocks = anomaly.get(nd.slice(0, anomaly.size - (anomaly.size % DAYS_PER_BLOCK)));
const [earlier, later] = nd.split(wholeBlocks.reshape([-1, DAYS_PER_BLOCK]), 2);
const { difference, t, p } = compareMeans(later.mean(1), earlier.mean(1));

const digits = (/** @type {nd.NDArray | number} */ x) => Number(x).toPrecision(6);
const [mean, amplitude, peak] = parameters;
const errors = nd.diag(covariance).sqrt();
console.log(`Seasons: ${digits(mean)} ± ${digits(amplitude)} °C, warmest on day ${digits(peak)}`);
console.log(`Their standard errors: ${[...errors].map(digits).join(', ')}`);
console.log(`Trend: ${digits(line.get(0))} °C a year`);
console.log(`Spells about the trend: from ${digits(spells.min())} to ${digits(spells.max())} °C`);
const strongest = power.argmax();
console.log(
  `Peak: ${digits(power.get(strongest))} at ${digits(frequencies.get(strongest))} a year`,
);
console.log(`Later half: ${digits(difference)} °C warmer, t = ${digits(t)}, p = ${digits(p)}`);

const series = { years, temperature, fitted, anomaly, trend, spells, frequencies, power };
await saveFigure(process.argv[2] ?? 'weather.png', { ...series, earlier, later });
