// Drops many results of one size, while it keeps some in each way that it can. Prints whether those
// kept their values, and how many bytes of new buffers were made once the loop had settled.

import * as nd from 'stridewise';

const size = Number(process.argv[2]);
const turns = Math.ceil(2 ** 29 / (8 * size));
const zeros = nd.zeros(size).roll(1);

function resultOf(value) {
  const x = zeros.add(value);
  nd.evaluate(x);
  return x;
}

const churn = (count) => {
  for (let turn = 0; turn < count; turn++) resultOf(-1);
};

const KEEPERS = {
  array: (x) => x,
  view: (x) => x.get('::-1'),
  data: (x) => x.data,
  deferred: (x) => x.multiply(1),
  job: (x) => nd.offload(() => x.sort()),
  decoded: (x) => nd.decode(nd.encode(x, 'npy'), 'npy'),
};

const kept = Object.entries(KEEPERS).map(([name, keeper], value) => {
  const held = keeper(resultOf(value));
  churn(turns / 16);
  return [name, held];
});
churn(turns);

let freshBytes = 0;
const { allocUnsafeSlow } = Buffer;
Buffer.allocUnsafeSlow = (byteLength) => {
  freshBytes += byteLength;
  return allocUnsafeSlow(byteLength);
};
churn(turns);
Buffer.allocUnsafeSlow = allocUnsafeSlow;

const changed = [];
for (const [value, [name, held]] of kept.entries()) {
  if (
    !nd
      .equal(await held, value)
      .all()
      .item()
  )
    changed.push(name);
}
console.log(JSON.stringify({ changed, freshShare: freshBytes / (8 * size * turns) }));
