// Compiles native/ into build/Release/stridewise.node.
import { compile } from './targets/compile.mjs';
import { host } from './targets/targets.mjs';

compile(host);
