// Poses as Electron in a container of 1 GiB, with allocators that fail as Electron's do.
process.versions.electron = '45.0.0';
process.constrainedMemory = () => 2 ** 30;
globalThis.ArrayBuffer = new Proxy(ArrayBuffer, {
  construct(Real, [length]) {
    if (length >= 2 ** 35) throw new RangeError('Invalid array buffer length');
    // Node's V8 fails in the same way, after collecting garbage, at a length that it cannot have.
    return new Real(length >= 2 ** 31 ? 2 ** 52 : length);
  },
});
const nd = await import('stridewise');

const sumOfOnes = (length) => nd.ones(length, { dtype: 'uint8' }).sum().toNumber();
// The second array fits only once the first has been collected.
const afterGarbage = [6e8, 6e8].map(sumOfOnes);

Buffer.allocUnsafeSlow = () => {
  throw new RangeError('Array buffer allocation failed');
};
console.log(JSON.stringify({ afterGarbage, afterFailure: sumOfOnes(1e6) }));
