import { type BrowserWindow, dialog, ipcMain, nativeTheme } from 'electron';
import { z } from 'zod';
import type { Calls } from '../preload/bridge.ts';
import { remember, Theme } from './preferences.ts';
import type { IsOurs } from './security.ts';

const PathRequest = z.object({ title: z.string(), defaultPath: z.string().optional() });

export async function chooseFolder(
  window: BrowserWindow,
  request: z.infer<typeof PathRequest>,
): Promise<string | null> {
  const { filePaths } = await dialog.showOpenDialog(window, {
    ...request,
    properties: ['openDirectory', 'createDirectory'],
  });
  return filePaths[0] ?? null;
}

/** Answers the preload's calls, for the workbench's own top frame alone. */
export function answerCalls(
  isOurs: IsOurs,
  window: () => BrowserWindow,
  changeDataFolder: () => Promise<void>,
): void {
  const handlers: { [Name in keyof Calls]: (argument: unknown) => ReturnType<Calls[Name]> } = {
    chooseFolder: (request) => chooseFolder(window(), PathRequest.parse(request)),
    async chooseFiles(request) {
      const { filePaths } = await dialog.showOpenDialog(window(), {
        ...PathRequest.parse(request),
        properties: ['openFile', 'multiSelections'],
      });
      return filePaths;
    },
    async chooseSavePath(request) {
      const { canceled, filePath } = await dialog.showSaveDialog(window(), PathRequest.parse(request));
      return canceled ? null : filePath;
    },
    setTheme(theme) {
      nativeTheme.themeSource = Theme.parse(theme);
      remember({ theme: nativeTheme.themeSource });
      return Promise.resolve();
    },
    changeDataFolder,
  };

  for (const [name, handler] of Object.entries(handlers)) {
    ipcMain.handle(name, ({ senderFrame }, argument: unknown) => {
      if (senderFrame?.parent !== null || !isOurs(senderFrame.url)) {
        throw new Error(`Only the workbench may call ${name}.`);
      }
      return handler(argument);
    });
  }
}
