#!/usr/bin/env node
import { Command, Option } from 'commander';
import { VERSION } from '../engine/paths.ts';
import { action, positiveNumber, printUsageError, wholeNumber } from './action.ts';
import { addLibraryCommands } from './library/commands.ts';
import { addRefineCommands } from './refine/commands.ts';

const program = new Command('tackroom')
  .description('A workbench for Harness²: improve the files around a frozen model, with no answer key.')
  .version(VERSION)
  .option('--data <dir>', 'the data folder (default: TACKROOM_DATA, or the one for this platform)')
  .option('--json', 'print one JSON value on stdout')
  .configureHelp({ showGlobalOptions: true })
  .configureOutput({ outputError: printUsageError })
  .showHelpAfterError('Add --help to see how the command is used.');

program.commandsGroup('Start here:');
program
  .command('demo')
  .description('run a small study; needs no Docker, model server or key')
  .option(
    '--model <model>',
    'a real model in place of the scripted one: auto, a .gguf file or provider/model',
  )
  .action(action(() => import('./demo.ts')));
program
  .command('ui')
  .description('serve the workbench to a browser, on this computer only')
  .option('--port <n>', 'default: 47822, or any free port', wholeNumber)
  .option('--no-open', 'print the address without opening it')
  .action(action(() => import('./ui.ts')));
program
  .command('init [dir]')
  .description('write a study file, a base harness and a sample task')
  .action(action(() => import('./init.ts')));
program
  .command('doctor [study.yaml]')
  .description("check the container engine, the image and a study's models")
  .action(action(() => import('./doctor.ts')));

program.commandsGroup('Studies:');
program
  .command('run <study.yaml>')
  .description('run a study, and grade it')
  .option('--dry-run', 'list its tasks and jobs; call no model and write nothing')
  .action(action(() => import('./run.ts')));
program
  .command('resume <id>')
  .description('go on with a study that stopped')
  .option('--tokens <n>', 'a new limit on tokens for the whole study', positiveNumber)
  .option('--usd <n>', 'a new limit on dollars for the whole study', positiveNumber)
  .option('--url <provider=url...>', 'a new address for a model server that has moved')
  .action(action(() => import('./resume.ts')));
program
  .command('cancel <id>')
  .description('stop a study; it can be resumed')
  .action(action(() => import('./cancel.ts')));
program
  .command('rerun <id>')
  .description('repeat a study from its recorded replies, with no model, and say what differs')
  .action(action(() => import('./rerun.ts')));
program
  .command('list')
  .description('list studies, newest first')
  .action(action(() => import('./list.ts')));
program
  .command('show <id> [task]')
  .description("show a study's tasks, or the ledger of one task")
  .action(action(() => import('./show.ts')));
program
  .command('grade <id>')
  .description('grade what is ungraded, or has a changed answer key')
  .option('--all', 'have the judge grade every rollout, not only the adopted ones')
  .option('--judge <provider/model>', 'grade again with this judge, and keep it')
  .option('--allow <host...>', "let a benchmark's verifiers reach these hosts")
  .action(action(() => import('./grade.ts')));
program
  .command('verdicts <rollout>')
  .description("show the judge's verdict on each criterion; this shows the rubric")
  .action(action(() => import('./verdicts.ts')));
program
  .command('report <id>')
  .description("compare a study's arms")
  .addOption(
    new Option('--format <name>', 'default: text, or what -o ends in').choices([
      'text',
      'json',
      'csv',
      'markdown',
      'html',
    ]),
  )
  .option('-o, --output <path>', 'write it to a file')
  .option('--against <arm>', 'the arm that the others are compared with')
  .option('--tokens <n>', 'also compare them at this many tokens each', positiveNumber)
  .addOption(
    new Option('--usd <n>', 'or at this many dollars each').argParser(positiveNumber).conflicts('tokens'),
  )
  .action(action(() => import('./report.ts')));
program
  .command('delete <id>')
  .description('remove a study and free its space; its lessons stay')
  .option('--force', 'delete a refinement whose change is applied, which can then not be undone')
  .action(action(() => import('./delete.ts')));
program
  .command('backup <path>')
  .description('copy the database to a new file, also while a study runs')
  .action(action(() => import('./backup.ts')));

addRefineCommands(program);

program.commandsGroup('Trajectories:');
program
  .command('search <text...>')
  .description('find text in the steps of every study and import')
  .option('--in <id...>', 'only in these rollouts, stages or imports')
  .option('--limit <n>', 'how many hits to show', positiveNumber, 20)
  .action(action(() => import('./search.ts')));
program
  .command('import <path>')
  .description('read a file or a folder; its format is recognised')
  .action(action(() => import('./import.ts')));
program
  .command('export <id>')
  .description("write a rollout's trajectory or harness, or a study's bundle, library or deliverables")
  .addOption(
    new Option('--format <name>', 'what to write')
      .choices(['atif', 'harness', 'project', 'library', 'bundle', 'deliverables'])
      .default('atif'),
  )
  .option('-o, --output <path>', 'a new file, or a new or empty folder (default for ATIF: stdout)')
  .option('--no-inputs', "leave the tasks' inputs out of a bundle")
  .option('--grading', 'put the answer keys into a bundle')
  .option('--judge-calls', "put the judge's calls, which quote the rubrics, into a bundle")
  .action(action(() => import('./export.ts')));

program.commandsGroup('Parts:');
program
  .command('harness')
  .description('work with a harness in a folder')
  .command('check <dir>')
  .description('list every problem of a harness')
  .addOption(
    new Option('--surface <name>', 'default: the one that its files fit').choices(['opencode', 'codex']),
  )
  .action(action(() => import('./harness-check.ts')));

addLibraryCommands(program);

const model = program.command('model').description('manage the embedded models, which need no server');
model
  .command('list')
  .description('list the models that are downloaded or on offer')
  .action(action(() => import('./model/list.ts')));
model
  .command('pull <model>')
  .description('download a model and the runtime: auto, gemma4:e4b or hf:OWNER/REPOSITORY:QUANTIZATION')
  .action(action(() => import('./model/pull.ts')));
model
  .command('remove <model>')
  .description('delete a downloaded model')
  .action(action(() => import('./model/remove.ts')));

program
  .command('image')
  .description('manage the sandbox image')
  .command('build')
  .description('build tackroom-sandbox ahead of use')
  .option('--from <image>', 'another Debian-based image to build on')
  .option('--network <name>', 'the network to build in, such as host')
  .option('--office', 'also build tackroom-office, with pandoc, LibreOffice and Poppler')
  .option('--study <study.yaml>', "also build the images of that study's tasks")
  .addOption(new Option('--executor <name...>', 'also install this program').choices(['opencode', 'codex']))
  .action(action(() => import('./image-build.ts')));

// Given no arguments, commander would count them Electron's way when the shell starts this program.
await program.parseAsync(process.argv);
