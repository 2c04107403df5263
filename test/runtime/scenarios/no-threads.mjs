// Asks for more threads than the address space has room to give stacks to.
import * as nd from 'stridewise';

nd.setNumThreads(256);
const x = nd.ones([8e6]);
console.log(JSON.stringify(nd.hypot(x.multiply(3), 4).item(-1)));
