// Has nothing but a job to wait for, and prints its result.
import * as nd from 'stridewise';

nd.offload(() =>
  nd
    .broadcastTo(nd.ones(2 ** 12), [2 ** 14, 2 ** 12])
    .sqrt()
    .sum(),
).then((sum) => console.log(sum.item()));
