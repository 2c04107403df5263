// Prints what a fresh process chose, and proves that it computes.
import * as nd from 'stridewise';

const last = nd.arange(1e6).add(1).item(999_999);
console.log(JSON.stringify({ ...nd.info(), numThreads: nd.getNumThreads(), last }));
