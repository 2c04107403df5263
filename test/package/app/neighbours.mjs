// Loads stridewise, sharp and onnxruntime-node in the order given, using each as it arrives, and
// then all at once. Each brings its own threads and C++ runtime.
import assert from 'node:assert/strict';

/** @type {Record<string, () => Promise<unknown>>} */
const uses = {
  stridewise: async () => (await import('./workout.mjs')).workout(),

  async sharp() {
    const { default: sharp } = await import('sharp');
    const raw = { width: 1000, height: 1000, channels: /** @type {const} */ (3) };
    const grey = sharp(Buffer.alloc(3e6, 90), { raw });
    assert.deepEqual(await grey.resize(100).raw().toBuffer(), Buffer.alloc(3e4, 90));
  },

  async onnx() {
    const { default: ort } = await import('onnxruntime-node');
    // An exception that is thrown and caught in C++ shows a clash of runtimes.
    await assert.rejects(ort.InferenceSession.create(Uint8Array.of(1, 2, 3)), /protobuf/);
  },
};

for (const name of process.argv.slice(2)) await uses[name]();
await Promise.all([uses.stridewise(), uses.sharp(), import('./onnx-session.mjs')]);
console.log('passed');
