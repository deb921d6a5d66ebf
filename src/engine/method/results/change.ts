import { LIMITS, MIB } from '../../../guest/protocol.ts';
import { readIfThere } from '../../executors/sandbox-io.ts';
import { textFiles } from '../../files.ts';
import { SandboxLostError } from '../../sandbox/sandbox.ts';
import type { Project } from '../../tasks/project.ts';
import type { PinnedTask } from '../task-run.ts';
import { contentOf, type FileEdit, objectionTo, sameContent, saveChange } from './change/changes.ts';
import { checksText, runChecks } from './change/checks.ts';
import { protects } from './change/exclusions.ts';
import { withoutHarness } from './change/harness-files.ts';
import { layOut } from './change/lay-out.ts';
import { keepingMoved } from './change/moved.ts';
import { readableDiff } from './change/patch.ts';
import { type Survey, survey, type Versions, versionsOf } from './change/survey.ts';
import type { ResultKind, Site } from './result.ts';

const MOST_SKIPPED = 200;

/**
 * The change that a rollout makes to a project. Its deliverables are what a reader needs, a diff and the
 * checks' verdicts; the files themselves are kept in `changes`.
 */
export const change: ResultKind = {
  prepare: ({ sandbox, task }) => layOut(sandbox, projectOf(task)),

  async collect(site) {
    const { store, sandbox, task } = site;
    const project = projectOf(task);
    const before = versionsOf(store, task.inputs);
    const found = await keepingMoved(sandbox, await survey(sandbox, project, before), before);
    const edits = await editsIn(site, before, found);
    const skipped = found.skipped.slice(0, MOST_SKIPPED);
    if (edits.length === 0) return { files: new Map(), skipped };

    // The checks take its place, so a job never holds two sandboxes.
    await sandbox.close();
    const checks = await runChecks(site, project, before, edits);
    const [isProtected, guarded] = [protects(project.protect), new Set(project.guarded)];
    const trespasses = edits.map(({ path }) => path).filter((path) => isProtected(path) || guarded.has(path));
    saveChange(store, site.job, edits, { checks, trespasses, skipped });

    const texts = new Map([['change.diff', readableDiff(edits)]]);
    if (checks.length || trespasses.length) texts.set('checks.txt', checksText(checks, trespasses));
    return { files: textFiles(texts), skipped, objection: objectionTo({ checks, trespasses, skipped }) };
  },
};

export function projectOf({ id, workspace }: PinnedTask): Project {
  if (!workspace.project) throw new Error(`The task ${id} has no project`);
  return workspace.project;
}

async function editsIn(site: Site, before: Versions, { written, removed }: Survey): Promise<FileEdit[]> {
  const { store, sandbox, study, harness } = site;
  const edits: FileEdit[] = removed.map((path) => ({
    path,
    before: contentOf(store, before, path),
    after: null,
  }));
  let room = LIMITS.collectedBytes;
  for (const { path, executable } of written) {
    const bytes = await readIfThere(sandbox, path);
    if (!bytes) continue;
    // Part of a change would be worse than none.
    if ((room -= bytes.length) < 0 || edits.length >= LIMITS.entries) {
      throw new SandboxLostError(
        `The change is past the limit of ${LIMITS.entries} files and ${LIMITS.collectedBytes / MIB} MiB.`,
      );
    }
    edits.push({ path, before: contentOf(store, before, path), after: { bytes, executable } });
  }
  return edits
    .map(withoutHarness(study.executor, harness))
    .filter((edit): edit is FileEdit => edit !== null && !sameContent(edit.before, edit.after))
    .sort((a, b) => (a.path < b.path ? -1 : 1));
}
