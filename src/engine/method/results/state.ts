import { posix } from 'node:path';
import { isSafePath, MIB } from '../../../guest/protocol.ts';
import { RUN_FOLDER } from '../../executors/programs/driver.ts';
import { type FileContent, type Files, textFiles } from '../../files.ts';
import { workspaceFiles } from '../../harness/install.ts';
import { projectFiles } from '../../harness/project.ts';
import { SURFACES } from '../../harness/surface.pure.ts';
import { type ContainerState, SandboxFileError, WORKSPACE } from '../../sandbox/sandbox.ts';
import { clip } from '../../text.pure.ts';
import { VERIFIER_FOLDERS } from '../../tasks/workspace.ts';
import { markerIn } from '../markers.ts';
import type { ResultKind, Site } from './result.ts';

export const LAYER = 'layer.tar';
/** Paths, each ended by a NUL. */
export const REMOVED = 'removed';

const LISTING = '_changes.txt';
const SHOWN = { files: 200, bytes: 16 * MIB, listing: 20_000 };
const OPENCODES = /\/(\.cache|\.config|\.local\/(share|state)|tmp)\/opencode(\/|$)|^\/tmp\/\.bun-/;
const CACHES = /\/(\.git|\.cache|\.npm|\.?venv|\.pytest_cache|__pycache__|node_modules|site-packages)\//;
const SYSTEM = /^\/(tmp|run|usr\/(?!local\/bin\/)\w+|var\/(cache|lib|log)|root\/\.\w+|home\/[^/]+\/\.\w+)\//;

/**
 * All that the agent changed in its container, kept for a verifier. Stages and people get a list of the
 * changes, and the files that look like its work.
 */
export const state: ResultKind = {
  prepare: () => Promise.resolve(),
  async collect(site) {
    try {
      const left = await site.sandbox.state(notTheAgents(site));
      const files = new Map([
        [LAYER, { bytes: left.layer }],
        ...textFiles([[REMOVED, left.removed.map((path) => `${path}\0`).join('')]]),
      ]);
      return { files: shownOf(site, left), skipped: [], state: files };
    } catch (error) {
      if (!(error instanceof SandboxFileError)) throw error;
      return {
        files: textFiles([[LISTING, error.message]]),
        skipped: [{ path: '/', reason: error.message }],
      };
    }
  },
};

const folderOf = ({ task }: Site): string => task.workspace.container?.folder ?? WORKSPACE;

/** The harness and the executor's own files, and whatever an agent might plant for the verifier. */
function notTheAgents(site: Site): (path: string) => boolean {
  const { name, surface } = site.study.executor;
  const installed =
    name === 'builtin'
      ? workspaceFiles(site.harness).keys()
      : [...projectFiles(SURFACES[surface], site.harness).keys(), `.${name}`];
  const roots = [
    ...Array.from(installed, (path) => posix.join(folderOf(site), path)),
    RUN_FOLDER,
    ...VERIFIER_FOLDERS,
  ];
  return (path) =>
    roots.some((root) => `${path}/`.startsWith(`${root}/`)) || (name === 'opencode' && OPENCODES.test(path));
}

function shownOf(site: Site, { written, removed }: ContainerState): Files {
  if (written.size + removed.length === 0) return new Map();
  const inside = `${folderOf(site)}/`;
  const telling = (path: string): boolean =>
    !CACHES.test(path) && (path.startsWith(inside) || !SYSTEM.test(path));

  const files = new Map<string, FileContent>();
  for (const [path, file] of written) {
    const name = path.startsWith(inside) ? path.slice(inside.length) : `_root${path}`;
    if (!file || !telling(path) || !isSafePath(name) || file.bytes.length > SHOWN.bytes) continue;
    if (files.size < SHOWN.files && !markerIn(site.task, new Map([[name, file]]))) files.set(name, file);
  }
  const lines = [
    `The agent left ${written.size} paths new or changed, and removed ${removed.length}. Less caches and system files:`,
    ...[...written.keys()].filter(telling).map((path) => `wrote ${path}`),
    ...removed.filter(telling).map((path) => `removed ${path}`),
  ];
  return files.set(LISTING, { bytes: Buffer.from(clip(`${lines.join('\n')}\n`, SHOWN.listing)) });
}
