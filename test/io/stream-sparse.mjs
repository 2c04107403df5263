// Reads a sparse file of 1 GiB in chunks, and reports by how many bytes the peak memory grew.
import { statSync, truncateSync, writeFileSync } from 'node:fs';
import * as nd from 'stridewise';

const path = process.argv[2];
const text = "{'descr': '<f4', 'fortran_order': False, 'shape': (262144, 1024)}";
writeFileSync(path, `\x93NUMPY\x01\0\x76\0${text.padEnd(117)}\n`, 'latin1');
truncateSync(path, statSync(path).size + 2 ** 30);

const file = await nd.open(path);
const before = process.resourceUsage().maxRSS;
let bytes = 0;
for await (const rows of file.chunks(1024)) bytes += rows.nbytes;
await file.close();
console.log(JSON.stringify({ bytes, growth: (process.resourceUsage().maxRSS - before) * 1024 }));
