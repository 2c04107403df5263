// Prints the sizes that the library asks `allocUnsafeSlow` for, while it makes two arrays.
const nd = await import('stridewise');

const { allocUnsafeSlow } = Buffer;
const mebibytes = [];
Buffer.allocUnsafeSlow = (size) => {
  if (size >= 2 ** 20) mebibytes.push(size >> 20);
  return allocUnsafeSlow(size);
};
for (const length of [2 ** 21, 2 ** 28]) nd.evaluate(nd.ones(length, { dtype: 'uint8' }));
console.log(JSON.stringify(mebibytes));
