import { chooseFolder, client, type Outputs } from '../ui/index.ts';

export type Suite = Outputs['tasks']['suites'][number];

export interface TaskAddress {
  suite: string;
  task: string;
}

/** Tasks are files, which may have been edited while the window was behind another. */
export const ON_DISK = { refetchOnWindowFocus: true };

/** Asks for a folder and lists it. Null if cancelled. */
export async function addSuite(): Promise<string | null> {
  const folder = await chooseFolder('Choose a folder of tasks, or an empty one');
  return folder && client.tasks.add({ folder });
}

export const withQuery = (path: string, query: Record<string, string>): string =>
  `${path}?${new URLSearchParams(query)}`;
