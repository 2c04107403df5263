// Runs the examples of nd.nn on small inputs, and compares their output with the fixtures.
import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import * as fs from 'node:fs';
import path from 'node:path';
import { gunzipSync } from 'node:zlib';
import sharp from 'sharp';
import { fromRoot } from '../../scripts/support/project.mjs';

/** @param {string} family */
function readFixture(family) {
  const file = fs.readFileSync(fromRoot('test/fixtures', `${family}.json.gz`));
  const { arrays, tables } = JSON.parse(gunzipSync(file).toString());
  /** @type {(entry: { $array: number }) => { shape: number[], buffer: ArrayBuffer }} */
  const array = ({ $array }) => {
    const [, shape, hex] = arrays[$array];
    return { shape, buffer: new Uint8Array(Buffer.from(hex, 'hex')).buffer };
  };
  return { tables, array };
}

/**
 * @param {string} project
 * @param {string} name
 * @param {string[]} args
 */
function runExample(project, name, ...args) {
  fs.copyFileSync(fromRoot('examples', name), path.join(project, name));
  const options = { cwd: project, env: { PATH: '' }, timeout: 300_000 };
  return execFileSync(process.execPath, [name, ...args], options).toString();
}

/**
 * @param {string} name
 * @param {number[]} actual
 * @param {number[]} expected
 * @param {number} tolerance
 */
function expectClose(name, actual, expected, tolerance) {
  assert.equal(actual.length, expected.length);
  const error = Math.max(...actual.map((value, i) => Math.abs(value - expected[i])));
  assert.ok(error <= tolerance, `${name} is off by ${error}`);
  console.log(`${name}: passed`);
}

/** @param {string} project */
async function checkUpscale(project) {
  const { tables, array } = readFixture('upscale');
  const [{ scale, image, enlarged }] = tables.crops;
  const { shape, buffer } = array(image);
  const raw = { height: shape[0], width: shape[1], channels: /** @type {const} */ (3) };
  await sharp(Buffer.from(buffer), { raw }).toFile(path.join(project, 'crop.png'));
  runExample(project, 'upscale.mjs', 'crop.png', '--scale', String(scale));
  const png = fs.readFileSync(path.join(project, 'upscaled.png'));
  const levels = Array.from(new Uint16Array(array(enlarged).buffer), (fine) => fine / 256);
  expectClose('upscale.mjs', [...(await sharp(png).raw().toBuffer())], levels, 0.51);
}

/** @param {string} project */
function checkSentenceEncoder(project) {
  const { tables, array } = readFixture('sentence_encoder');
  fs.writeFileSync(path.join(project, 'model.safetensors'), tables.checkpoint, 'hex');
  fs.writeFileSync(path.join(project, 'tokens.json'), JSON.stringify(tables.padded.tokens));
  const output = runExample(project, 'sentence-encoder.mjs', 'model.safetensors', 'tokens.json');
  const expected = [...new Float32Array(array(tables.padded.embeddings).buffer)];
  expectClose('sentence-encoder.mjs', JSON.parse(output).flat(), expected, 2e-6);
}

/** @param {string} project It has the package, sharp and the upscaler's weights. */
export async function checkNetworks(project) {
  await checkUpscale(project);
  checkSentenceEncoder(project);
}
