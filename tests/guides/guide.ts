import { mkdirSync, readFileSync, realpathSync, symlinkSync } from 'node:fs';
import path from 'node:path';
import { expect, onTestFinished } from 'vitest';
import { findProgram } from '../../scripts/programs.js';
import { folder, PROGRAM, runToEnd } from '../cli/command';
import { startProgram } from '../support/program';

/** A page's code blocks. Each is taken once, so that a test can tell whether it has left any out. */
export function readGuide(file) {
  let heading;
  const blocks = [...readFileSync(file, 'utf8').matchAll(/^#+ (.+)|^```(\w+)\n([^]*?)^```/gm)].flatMap(
    ([, title, language, code]) => ((heading = title ?? heading), title ? [] : { heading, language, code }),
  );
  return {
    /** The next block under this heading. */
    take(under, language = 'sh') {
      const index = blocks.findIndex((block) => block.heading === under && block.language === language);
      if (index < 0) throw new Error(`${file} has no more ${language} blocks under "${under}".`);
      return blocks.splice(index, 1)[0].code;
    },
    /** The headings of the commands that were not taken. */
    left: () => blocks.filter(({ language }) => ['sh', 'js'].includes(language)).map((block) => block.heading),
  };
}

/** A folder in which the built `hookwell` is installed. */
export function installedFolder(files?) {
  const cwd = folder(files);
  mkdirSync(`${cwd}/node_modules/.bin`, { recursive: true });
  symlinkSync(PROGRAM, `${cwd}/node_modules/.bin/hookwell`);
  return cwd;
}

/** A terminal in `cwd`, with only these settings. */
export function terminal(cwd, settings) {
  const postgres = path.dirname(realpathSync(findProgram('initdb')));
  const PATH = [`${cwd}/node_modules/.bin`, postgres, process.env.PATH].join(path.delimiter);
  const env = { npm_config_update_notifier: 'false', NEXT_TELEMETRY_DISABLED: '1', ...settings, PATH };
  const args = (code) => ['-e', '-o', 'pipefail', '-c', code.replace('hookwell listen', '$& --port 0')];
  return {
    /** Gives what the commands print, unless one fails. */
    async run(code) {
      const { code: exitCode, stdout, stderr } = await runToEnd('bash', args(code), { cwd, env });
      expect(exitCode, `${code}\n${stdout}\n${stderr}`).toBe(0);
      return stdout;
    },
    /** For commands whose last one keeps running. As with Ctrl-C, the signal at the end goes to all of them. */
    async start(code, ready) {
      const program = await startProgram('bash', args(code), ready, { cwd, env, detached: true });
      onTestFinished(() => {
        process.kill(-program.pid, 'SIGKILL');
        return program.kill();
      });
      return program;
    },
  };
}
