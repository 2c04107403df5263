// What a user is told when no native binary loads.

const errorOf = (message: string): Error =>
  Object.assign(new Error(message), { code: 'ERR_ND_LOAD' });

/** The version of glibc, or undefined if the process uses another C library. */
export function glibcVersion(): string | undefined {
  const report = process.report as NodeJS.ProcessReport & { excludeNetwork?: boolean };
  const { excludeNetwork = false } = report;
  // Otherwise the report would look up the host name of each open socket.
  report.excludeNetwork = true;
  const { header } = report.getReport() as { header: { glibcVersionRuntime?: string } };
  report.excludeNetwork = excludeNetwork;
  return header.glibcVersionRuntime;
}

function describePlatform(libc: string | undefined): string {
  const platform = `${process.platform}-${process.arch}`;
  if (libc !== 'glibc') return libc ? `${platform} with ${libc}` : platform;
  return `${platform} with glibc ${glibcVersion() ?? ''}`.trimEnd();
}

function describeRuntime(): string {
  const name = ['electron', 'bun', 'deno'].find((key) => process.versions[key]) ?? 'node';
  return `${name} ${process.versions[name]}`;
}

/** `attempts` has each path that was tried, with what became of it. */
export function loadError(
  attempts: ReadonlyMap<string, string>,
  { libc, isBundled }: { libc: string | undefined; isBundled: boolean },
): Error {
  const lines = [
    `stridewise: no native binary loads on ${describePlatform(libc)} (${describeRuntime()}). Tried:`,
  ];
  for (const [path, outcome] of attempts) {
    lines.push(`  ${path}`, `    ${outcome.replace(`${path}: `, '').trim()}`);
  }
  if (process.env.STRIDEWISE_PREBUILD) {
    lines.push('STRIDEWISE_PREBUILD is set, so no other folder was searched.');
  } else if (isBundled) {
    lines.push('Mark stridewise as external, or copy its prebuilds folder beside the bundle.');
  }
  if ([...attempts.keys()].some((path) => /\.asar[\\/]/.test(path))) {
    lines.push('The whole prebuilds folder must be unpacked from the asar archive.');
  }
  lines.push('To build from source, run:', '  npm explore stridewise -- npm run build:source');
  return errorOf(lines.join('\n'));
}

export function addonsForbidden(): Error {
  const mend = process.permission ? 'with --allow-addons' : 'without --no-addons';
  return errorOf(`stridewise: this process may not load native addons; start Node ${mend}`);
}
