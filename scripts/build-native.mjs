// Compiles native/ into build/Release/stridewise.node, incrementally.
// STRIDEWISE_QUICK=1 leaves out AVX-512, and build/ remembers that until STRIDEWISE_QUICK=0.
import { rmSync, statSync } from 'node:fs';
import { addonFile, fromRoot, hostPrebuild, runTool } from './support/project.mjs';

const packing = ['pack', 'publish'].includes(process.env.npm_command ?? '');
const quick = packing ? '0' : process.env.STRIDEWISE_QUICK;

/** @param {string[]} args */
const cmakeJs = (...args) => runTool('cmake-js/bin/cmake-js', [...args, '--log-level=error']);
const linkedAt = () => statSync(addonFile, { throwIfNoEntry: false })?.mtimeMs;

const before = linkedAt();
cmakeJs('configure', `--CDCMAKE_CXX_COMPILER=${fromRoot('.deps/toolchains/linux-x64/bin/x86_64-conda-linux-gnu-g++')}`, ...(quick ? [`--CDSTRIDEWISE_QUICK=${quick}`] : []));
cmakeJs('build');

// The prebuild was made from the binary that has just been replaced.
if (linkedAt() !== before) rmSync(hostPrebuild, { recursive: true, force: true });
