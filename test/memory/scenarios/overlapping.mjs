// Keeps the last few of many large results, so that each collection finds some alive. Prints the
// share of them that needed a new buffer once the loop had settled.

import * as nd from 'stridewise';

const SIZE = 400_000;
const ALIVE = 6;
const TURNS = 400;
const zeros = nd.zeros(SIZE).roll(1);

function churn() {
  let recent = [];
  for (let turn = 0; turn < TURNS; turn++) {
    recent = [zeros.add(turn), ...recent.slice(0, ALIVE - 1)];
    nd.evaluate(recent[0]);
  }
}

churn();
let fresh = 0;
const { allocUnsafeSlow } = Buffer;
Buffer.allocUnsafeSlow = (byteLength) => {
  fresh++;
  return allocUnsafeSlow(byteLength);
};
churn();
console.log(JSON.stringify({ freshShare: fresh / TURNS }));
