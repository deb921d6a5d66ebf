import { readFileSync } from 'node:fs';
import { textOf } from '../files.ts';
import { stockHarness } from '../harness/folder.ts';
import type { Harness } from '../harness/harness.pure.ts';
import type { Surface } from '../harness/surface.pure.ts';
import { resourcePath } from '../paths.ts';

/** The suites whose tasks read and write office documents, and where each puts its inputs. */
const OFFICE_SUITES: Partial<Record<string, string>> = { lab: 'documents', jobbench: 'task_folder' };
const CONTAINER_SUITES = ['harbor', 'workbuddy'];
const OPENING = { opencode: 'systemprompt.md', codex: 'AGENTS.md' };

export const needsOffice = (suiteFormat: string): boolean => suiteFormat in OFFICE_SUITES;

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
