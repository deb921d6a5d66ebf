import { readFileSync } from 'node:fs';
import { textOf } from '../files.ts';
import { stockHarness } from '../harness/folder.ts';
import type { Harness } from '../harness/harness.pure.ts';
import type { Surface } from '../harness/surface.pure.ts';
import { resourcePath } from '../paths.ts';
import { imageStatus } from '../sandbox/index.ts';
import { DEFAULT_IMAGE, OFFICE_IMAGE, type SandboxSettings } from '../sandbox/settings.pure.ts';
import type { Setup } from './manifest.ts';

/** The suites whose tasks read and write office documents, and where each puts its inputs. */
const OFFICE_SUITES: Partial<Record<string, string>> = { lab: 'documents', jobbench: 'task_folder' };
const CONTAINER_SUITES = ['harbor', 'workbuddy'];
const OPENING = { opencode: 'systemprompt.md', codex: 'AGENTS.md' };

const resource = (name: string): string => textOf(readFileSync(resourcePath('harnesses', 'suites', name)));

/** The base harness of a study that names none: the stock one, told how the suite lays its tasks out. */
export async function defaultHarness(surface: Surface, suiteFormat: string): Promise<Harness> {
  const harness = new Map(await stockHarness(surface));
  const inputs = OFFICE_SUITES[suiteFormat];
  if (inputs) {
    harness.set(OPENING[surface.name], resource('documents.md').replace('{{inputs}}', inputs));
    harness.set('scripts/read_document.py', resource('read_document.py'));
  }
  if (CONTAINER_SUITES.includes(suiteFormat)) harness.set(OPENING[surface.name], resource('container.md'));
  return harness;
}

/** The office image stands in for the default one where it fits and has been built. */
export async function defaultSandbox(
  sandbox: SandboxSettings,
  suiteFormat: string,
): Promise<SandboxSettings> {
  const fits =
    suiteFormat in OFFICE_SUITES &&
    sandbox.image === DEFAULT_IMAGE &&
    ['auto', 'docker'].includes(sandbox.type);
  const office = fits && (await imageStatus(OFFICE_IMAGE).catch(() => null));
  return office && office.state === 'ready' ? { ...sandbox, image: OFFICE_IMAGE } : sandbox;
}

/** What to tell a study that needs document tools and will not have them. */
export function officeAdvice({ spec: { sandbox }, suiteFormat }: Setup): string | null {
  if (!(suiteFormat in OFFICE_SUITES) || (sandbox.image !== DEFAULT_IMAGE && sandbox.type !== 'embedded'))
    return null;
  return `These tasks expect pandoc, LibreOffice and Python's document libraries, which this sandbox lacks. Run \`tackroom image build --office\`, and use ${OFFICE_IMAGE} in a container.`;
}
