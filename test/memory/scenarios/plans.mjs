// Prints how many bytes of resident memory `trim` frees after a transform with a large plan.
import * as nd from 'stridewise';

// The input and the result stay alive, and are too small to account for it.
const spectrum = nd.fft.fft(nd.ones(1_000_003));
const before = process.memoryUsage.rss();
nd.trim();
console.log(spectrum.size && before - process.memoryUsage.rss());
