import { spawn, type SpawnOptions } from 'node:child_process';
import { once } from 'node:events';
import { until } from './until';

const running = new Set<() => void>();
process.on('exit', () => running.forEach((kill) => kill()));

/** Starts a server, and waits until it prints `ready`. If it ends first, the error holds its output. */
export async function startProgram(command: string, args: string[], ready: RegExp, options: SpawnOptions = {}) {
  const child = spawn(command, args, { ...options, stdio: ['ignore', 'pipe', 'pipe'] });
  const abandon = () => child.kill(options.killSignal ?? 'SIGKILL');
  running.add(abandon);
  const exited = once(child, 'close').finally(() => running.delete(abandon));

  let output = '';
  for (const stream of [child.stdout, child.stderr]) stream.setEncoding('utf8').on('data', (text) => (output += text));

  try {
    await until(`${command} to start`, () => ready.test(output) || !running.has(abandon));
  } catch {
    abandon();
  }
  if (!ready.test(output)) throw new Error(`${command} did not start:\n${output}`);

  return {
    pid: child.pid,
    output: () => output,
    /** Waits for the exit code, unless the signal only freezes or thaws the process. */
    async kill(signal: NodeJS.Signals = 'SIGKILL') {
      child.kill(signal);
      if (signal !== 'SIGSTOP' && signal !== 'SIGCONT') return (await exited)[0];
    },
  };
}
