import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import * as nd from 'stridewise';
import { type Dense, loadFixture, toNd, useFolder } from '../support';
import { runScript } from '../support/child';

interface Batch {
  tokens: { input_ids: number[][]; attention_mask: number[][] };
  embeddings: Dense;
}
type Batches = Record<'padded' | 'paddedOnTheLeft' | 'single' | 'threeHeads', Batch>;
type Entry = [name: string, array: nd.NDArray];

const EXAMPLE = join(__dirname, '..', '..', 'examples', 'sentence-encoder.mjs');
const inFolder = useFolder();
const { tables } = loadFixture<Batches & { checkpoint: string }>('sentence_encoder');
const checkpoint = () => inFolder('model.safetensors');

beforeEach(() => writeFileSync(checkpoint(), tables.checkpoint, 'hex'));

function rewriteCheckpoint(change: (entries: Entry[]) => Entry[]): void {
  const entries = Object.entries(nd.loadSync(checkpoint())) as Entry[];
  nd.saveSync(checkpoint(), Object.fromEntries(change(entries)));
}

function encode(tokens: Batch['tokens'], ...args: string[]): nd.NDArray {
  const path = inFolder('tokens.json');
  writeFileSync(path, JSON.stringify(tokens));
  return nd.array(JSON.parse(runScript(EXAMPLE, { args: [checkpoint(), path, ...args] })));
}

function expectPyTorchValues({ tokens, embeddings }: Batch, ...args: string[]): void {
  const actual = encode(tokens, ...args);
  expect(actual.shape).toEqual(embeddings.shape);
  nd.testing.assertAllclose(actual, toNd(embeddings), { rtol: 0, atol: 2e-6 });
}

test.each(['padded', 'paddedOnTheLeft', 'single'] as const)(
  "the batch %s has PyTorch's embeddings",
  (name) => expectPyTorchValues(tables[name]),
);

test('the number of heads can be given', () => expectPyTorchValues(tables.threeHeads, '3'));

test.each(['float16', 'bfloat16'] as const)('%s weights are computed in float32', (dtype) => {
  rewriteCheckpoint((entries) => entries.map(([name, array]) => [name, array.astype(dtype)]));
  expectPyTorchValues(tables.padded);
});

test('a prefix, the old names of norms and extra tensors make no difference', () => {
  const renamed = (name: string) =>
    `bert.${name.replace('Norm.weight', 'Norm.gamma').replace('Norm.bias', 'Norm.beta')}`;
  rewriteCheckpoint((entries) => [
    ...entries.map(([name, array]): Entry => [renamed(name), array]),
    ['bert.embeddings.position_ids', nd.arange(16).astype('int64').expandDims(0)],
    ['bert.pooler.dense.weight', nd.ones([24, 24])],
    ['cls.predictions.transform.LayerNorm.gamma', nd.ones([24])],
  ]);
  expectPyTorchValues(tables.padded);
});

test('a missing tensor is named', () => {
  const missing = 'encoder.layer.1.output.dense.bias';
  rewriteCheckpoint((entries) => entries.filter(([name]) => name !== missing));
  expect(() => encode(tables.single.tokens)).toThrow(`model.safetensors has no ${missing}`);
});

test.each([
  ['an id beyond the vocabulary', [1, 50]],
  ['more tokens than the model has positions', Array(17).fill(1)],
])('%s is refused', (_, ids) => {
  const tokens = { input_ids: [ids], attention_mask: [ids.map(() => 1)] };
  expect(() => encode(tokens)).toThrow('ERR_ND_INDEX');
});
