// Reads its cgroups from the mock file system that is named, whose limits are 64 MiB and 1 GiB.
import fs from 'node:fs';

const { readFileSync } = fs;
fs.readFileSync = (path, options) =>
  readFileSync(/^\/(proc|sys)\/\w+\/cgroup/.test(path) ? process.argv[2] + path : path, options);
process.constrainedMemory = () => 2 ** 26;
const nd = await import('stridewise');

function sumOfOnes(length) {
  try {
    return nd.ones(length, { dtype: 'uint8' }).sum().toNumber();
  } catch (error) {
    return error.code;
  }
}

console.log(JSON.stringify({ aboveSoft: sumOfOnes(2 ** 27), aboveHard: sumOfOnes(2 ** 30) }));
