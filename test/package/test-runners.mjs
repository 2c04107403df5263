// Runs one suite under Jest, with and without jsdom, and under Vitest, each installed for it.
import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import * as fs from 'node:fs';
import path from 'node:path';
import { fromRoot } from '../../scripts/support/project.mjs';
import { install } from './projects.mjs';

const TOOLS = ['jest@30.5.2', 'jest-environment-jsdom@30.5.2', 'vitest@3.2.7'];

/** With two workers, so that each failure has to cross to another process to be reported. */
const JEST = ['node_modules/jest/bin/jest.js', '--json', '--maxWorkers=2', '--no-cache'];
const VITEST = ['node_modules/vitest/vitest.mjs', 'run', '--globals'];
const RUNNERS = {
  Jest: JEST,
  'Jest with jsdom': [...JEST, '--env=jsdom'],
  Vitest: [...VITEST, '--reporter=json', '--reporter=default'],
  'Vitest with jsdom': [...VITEST, '--reporter=json', '--reporter=default', '--environment=jsdom'],
};

/**
 * @typedef {{ title: string, status: string, failureMessages: string[] }} Outcome
 * @param {string} project
 * @param {string[]} args
 * @returns {{ outcomes: Outcome[], printed: string }}
 */
function runSuite(project, args) {
  const report = path.join(project, 'report.json');
  fs.rmSync(report, { force: true });
  const { stdout, stderr } = spawnSync(process.execPath, [...args, `--outputFile=${report}`], {
    cwd: project,
    env: { ...process.env, NO_COLOR: '1' },
    encoding: 'utf8',
    timeout: 300_000,
  });
  const printed = stdout + stderr;
  assert.ok(fs.existsSync(report), printed);
  /** @type {{ testResults: { assertionResults: Outcome[] }[] }} */
  const { testResults } = JSON.parse(fs.readFileSync(report, 'utf8'));
  assert.ok(
    testResults.every((file) => file.assertionResults.length > 0),
    printed,
  );
  return { outcomes: testResults.flatMap((file) => file.assertionResults), printed };
}

/** @param {string} tarball */
export function checkTestRunners(tarball) {
  const project = install('test-runners', '--ignore-scripts', tarball, ...TOOLS);
  // The suites get these names only here, so that the checkout's own Jest passes them over.
  for (const suite of ['passing', 'failing']) {
    const source = fromRoot('test/package/test-runners', `${suite}.cjs`);
    fs.copyFileSync(source, path.join(project, `${suite}.test.js`));
  }
  for (const [name, args] of Object.entries(RUNNERS)) {
    const { outcomes, printed } = runSuite(project, args);
    const failing = outcomes.filter(({ title }) => title.startsWith('fails, showing '));
    assert.ok(failing.length > 0 && failing.length < outcomes.length, printed);
    for (const outcome of outcomes) {
      const status = failing.includes(outcome) ? 'failed' : 'passed';
      assert.equal(outcome.status, status, `${name}: ${outcome.title}\n${outcome.failureMessages}`);
    }
    // The suite computes each such value, so it is printed only as a part of a difference.
    for (const { title } of failing) {
      const [, value] = /showing (\w+)/.exec(title) ?? [];
      assert.match(printed, new RegExp(`^\\s*[-+] .*\\b${value}\\b`, 'm'), `${name}: ${title}`);
    }
    assert.doesNotMatch(printed, /RangeError|TypeError|could not be cloned/);
    console.log(`${name}: ${outcomes.length} tests gave the right outcomes`);
  }
}
