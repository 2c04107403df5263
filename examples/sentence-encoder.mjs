/**
 * Turns token ids into sentence embeddings with a BERT encoder, such as all-MiniLM-L6-v2.
 *
 *     node examples/sentence-encoder.mjs model.safetensors tokens.json [heads]
 *
 * The checkpoint has Hugging Face's names. tokens.json is what a tokenizer gives for a padded batch:
 *
 *     { "input_ids": [[101, 7592, 102], [101, 102, 0]], "attention_mask": [[1, 1, 1], [1, 1, 0]] }
 *
 * `heads` is num_attention_heads in the model's config.json, 12 by default; the weights do not tell
 * it. The output is JSON, with a vector of length 1 for each sentence.
 *
 * No pretrained weights have been run through this. It is tested against PyTorch on seeded ones.
 */

import assert from 'node:assert';
import { readFile } from 'node:fs/promises';
import * as nd from 'stridewise';

/** @typedef {nd.NDArray<'float32'>} Floats */
/** @typedef {nd.NDArray<'bool'>} Mask True for a real token, and false for padding. */

const { nn } = nd;
const [checkpoint, tokens, heads = '12'] = process.argv.slice(2);
if (!tokens) throw new Error('Usage: sentence-encoder.mjs model.safetensors tokens.json [heads]');

/** @type {Record<string, Floats>} */
const weights = {};
for (const [key, array] of Object.entries(await nd.load(checkpoint))) {
  // A model with a task's head has a prefix, and an old one has gamma and beta in its norms.
  const name = key.replace(/^bert\./, '').replace('.gamma', '.weight');
  weights[name.replace('.beta', '.bias')] = array.astype('float32', { copy: false });
}
const layers = Object.keys(weights).filter((name) => name.endsWith('.query.weight')).length;

/** @type {(name: string) => Floats} */
const get = (name) => weights[name] ?? assert.fail(`${checkpoint} has no ${name}`);
/** @type {(name: string, x: Floats) => Floats} */
const linear = (name, x) => nn.linear(x, get(`${name}.weight`), { bias: get(`${name}.bias`) });
/** @type {(name: string, x: Floats) => Floats} */
const norm = (name, x) =>
  nn.layerNorm(x, { weight: get(`${name}.weight`), bias: get(`${name}.bias`), epsilon: 1e-12 });
/** @type {(name: string, ids: nd.ArrayLike) => Floats} */
const embed = (name, ids) => nn.embedding(ids, get(`embeddings.${name}_embeddings.weight`));

/** @type {(name: string, x: Floats, mask: Mask) => Floats} */
function layer(name, x, mask) {
  const [batch, length] = x.shape;
  const [q, k, v] = ['query', 'key', 'value']
    .map((part) => linear(`${name}.attention.self.${part}`, x))
    .map((all) => all.reshape([batch, length, Number(heads), -1]).swapaxes(1, 2));
  const attended = nn.attention(q, k, v, { mask: mask.reshape([batch, 1, 1, length]) });
  const mixed = linear(`${name}.attention.output.dense`, attended.swapaxes(1, 2).reshape(x.shape));
  const y = norm(`${name}.attention.output.LayerNorm`, mixed.add(x));
  const wide = nn.gelu(linear(`${name}.intermediate.dense`, y));
  return norm(`${name}.output.LayerNorm`, linear(`${name}.output.dense`, wide).add(y));
}

/** @type {(ids: nd.NDArray, mask: Mask) => Floats} From [batch, length] to [batch, width]. */
function bert(ids, mask) {
  const positions = embed('position', nd.arange(ids.shape[1]));
  let x = embed('word', ids).add(embed('token_type', 0)).add(positions);
  x = norm('embeddings.LayerNorm', x);
  for (let i = 0; i < layers; i++) x = layer(`encoder.layer.${i}`, x, mask);
  // Once normalized, the sum over the real tokens is the same as their mean.
  return nn.normalize(x.multiply(mask.expandDims(-1)).sum(1));
}

// It is traced once for each shape of batch. In a server, `encode.async` frees the main thread.
const encode = nd.compile(bert);
const { input_ids, attention_mask } = JSON.parse(await readFile(tokens, 'utf8'));
const embeddings = encode(nd.array(input_ids), nd.array(attention_mask, { dtype: 'bool' }));
console.log(JSON.stringify(embeddings.toArray()));
