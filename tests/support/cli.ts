import { spawn } from 'node:child_process';
import { onTestFinished } from 'vitest';
import { builtPath } from '../../src/engine/paths.ts';

export interface CliOptions {
  data: string;
  cwd?: string;
  env?: Record<string, string | undefined>;
}

/** Starts the built command line. Await `ended` for what it printed. */
export function startCli(args: string[], { data, cwd, env }: CliOptions) {
  const child = spawn(process.execPath, [builtPath('cli.js'), ...args], {
    cwd,
    env: { ...process.env, NO_COLOR: '1', TACKROOM_DATA: data, ...env },
  });
  onTestFinished(() => void child.kill('SIGKILL'));
  let [stdout, stderr] = ['', ''];
  child.stdout.setEncoding('utf8').on('data', (text) => (stdout += text));
  child.stderr.setEncoding('utf8').on('data', (text) => (stderr += text));
  const ended = new Promise<number | null>((resolve) => child.on('close', resolve)).then((code) => ({
    code,
    stdout,
    stderr,
    json: () => JSON.parse(stdout),
  }));
  return { child, ended };
}

export function cli(args: string[], options: CliOptions) {
  return startCli(args, options).ended;
}
