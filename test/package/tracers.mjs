// Deploys only the files that a tracer finds, and runs them away from the project.
import assert from 'node:assert/strict';
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import * as fs from 'node:fs';
import { createServer } from 'node:net';
import path from 'node:path';
import { run } from '../../scripts/support/project.mjs';
import { expectPass, install, work } from './projects.mjs';

const HOST = '127.0.0.1';

/** @param {string} tarball */
export function checkNft(tarball) {
  const project = install('nft', '--ignore-scripts', tarball, '@vercel/nft@1.11.23');
  const deployed = path.join(work, 'traced');
  expectPass(project, ['trace.mjs', deployed]);
  expectPass(deployed, ['bundled.mjs']);
}

async function freePort() {
  const server = createServer().listen(0, HOST);
  await once(server, 'listening');
  const { port } = /** @type {import('node:net').AddressInfo} */ (server.address());
  await once(server.close(), 'close');
  return port;
}

/** @param {string} script The server of a standalone build. */
async function expectRoutePasses(script) {
  const port = await freePort();
  const env = { HOSTNAME: HOST, PORT: `${port}`, NEXT_TELEMETRY_DISABLED: '1' };
  const server = spawn(process.execPath, [script], { env, stdio: ['ignore', 'pipe', 'inherit'] });
  const ended = once(server, 'exit');
  try {
    for await (const text of server.stdout.iterator({ destroyOnReturn: false })) {
      if (text.includes('Ready')) break;
    }
    assert.equal(await (await fetch(`http://${HOST}:${port}/check`)).text(), 'passed');
  } finally {
    server.kill();
    await ended;
  }
}

/** @param {string} tarball */
export async function checkNext(tarball) {
  const tools = ['next@16.5.3', 'react@19.3.1', 'react-dom@19.3.1'];
  const project = install('next', '--ignore-scripts', tarball, ...tools);
  const cli = path.join(project, 'node_modules/next/dist/bin/next');
  // The app lies below the project's root, as in a workspace.
  const app = path.join(project, 'next');
  for (const bundler of ['turbopack', 'webpack']) {
    for (const place of ['inside', 'external']) {
      const env = { ...process.env, PLACE: place, NEXT_TELEMETRY_DISABLED: '1' };
      run(process.execPath, [cli, 'build', `--${bundler}`], { cwd: app, env });
      const deployed = path.join(work, `${bundler}-${place}`);
      fs.renameSync(path.join(app, '.next/standalone'), deployed);
      fs.rmSync(path.join(app, '.next'), { recursive: true });
      // A bundler may have written the project's path into the bundle.
      fs.renameSync(project, `${project}-moved`);
      await expectRoutePasses(path.join(deployed, 'next/server.js'));
      fs.renameSync(`${project}-moved`, project);
      console.log(`Next.js with ${bundler}, and the package ${place}: passed`);
    }
  }
}
