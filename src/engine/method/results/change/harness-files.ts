import type { Executor } from '../../../executors/executor.ts';
import type { Harness } from '../../../harness/harness.pure.ts';
import { workspaceFiles } from '../../../harness/install.ts';
import { INSTRUCTIONS_PATH, projectFiles } from '../../../harness/project.ts';
import { SURFACES } from '../../../harness/surface.pure.ts';
import type { FileEdit } from './changes.ts';

const PARAGRAPH = Buffer.from('\n\n');

/** Takes out of an edit whatever the executor put there. Null if nothing of it is the agent's. */
export function withoutHarness(executor: Executor, harness: Harness): (edit: FileEdit) => FileEdit | null {
  const isProgram = executor.release !== undefined;
  const installed = isProgram ? projectFiles(SURFACES[executor.surface], harness) : workspaceFiles(harness);

  return (edit) => {
    const { path, before, after } = edit;
    const own = installed.get(path)?.bytes;
    if (!own) return isProgram && !before && path.startsWith(`.${executor.name}/`) ? null : edit;
    if (path !== INSTRUCTIONS_PATH) return null;
    if (!after) return edit;

    // The harness's instructions follow the project's own, and the agent may have edited around them.
    const [text, added] = [Buffer.from(after.bytes), before ? Buffer.concat([PARAGRAPH, own]) : own];
    const start = text.lastIndexOf(added);
    if (start === -1) return text.includes(Buffer.from(own).subarray(0, 80)) ? null : edit;
    const bytes = Buffer.concat([text.subarray(0, start), text.subarray(start + added.length)]);
    return before || bytes.length ? { ...edit, after: { ...after, bytes } } : null;
  };
}
