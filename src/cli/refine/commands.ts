import type { Command } from 'commander';
import { action, positiveNumber } from '../action.ts';

/** For an option that may be given again. */
const each = (text: string, earlier: string[] = []): string[] => [...earlier, text];

/** Adds `refine`, `patch` and `apply`. Each loads its own code only when it is run. */
export function addRefineCommands(program: Command): void {
  program.commandsGroup('Your own project:');
  program
    .command('refine')
    .description('run Harness² on a folder and a prompt, for a patch; the folder is only read')
    .requiredOption('--source <dir>', "the project's folder")
    .option('--prompt <text>', 'what to do')
    .option('--task-file <path>', 'a file that says what to do')
    .option('--check <command>', 'a shell command that a change must pass; may be repeated', each)
    .option('--protect <path>', 'a file, folder or pattern that must not change; may be repeated', each)
    .option(
      '--unprotect <path>',
      'a test, or a file that a check names, that may change; may be repeated',
      each,
    )
    .option(
      '--include <file>',
      'a file to take and protect, though it would be left out; may be repeated',
      each,
    )
    .option('--setup <command>', 'a shell command that installs dependencies, once')
    .option('--setup-allow <host>', 'a host that it may reach; may be repeated', each)
    .option(
      '--config <study.yaml>',
      'take providers, models, executor, sandbox, limits, k and mode from a study file',
    )
    .option('--model <provider/model>', 'the model for every role')
    .option('--k <n>', 'the budget (default: 1)', positiveNumber)
    .option('--mode <name>', 'parallel (default) or sequential')
    .option('--executor <name>', 'builtin (default), opencode or codex')
    .option('--image <name>', 'the container image')
    .option('--harness <dir>', 'the harness to start from')
    .option('--tokens <n>', 'a limit on tokens', positiveNumber)
    .option('--usd <n>', 'a limit on dollars', positiveNumber)
    .option('--dry-run', 'list what would be taken and left out; call no model and write nothing')
    .action(action(() => import('./refine.ts')));
  program
    .command('patch <id>')
    .description("print a refinement's change, as a patch that git apply takes")
    .option('--rollout <label>', 'default: the adopted one')
    .option('-o, --output <path>', 'write it to a new file')
    .action(action(() => import('./patch.ts')));
  program
    .command('apply <id>')
    .description("write a refinement's change to its project, all or nothing")
    .option('--rollout <label>', 'default: the adopted one')
    .option('--undo', 'take it back')
    .action(action(() => import('./apply.ts')));
}
