import { EventEmitter } from 'node:events';
import { vi } from 'vitest';

/** As much of the `electron` module as the shell uses. It records calls, and shows nothing. */
export function standInElectron(appData: string) {
  const paths: Record<string, string> = { appData };
  const windows: BrowserWindow[] = [];
  const app = Object.assign(new EventEmitter(), {
    exited: false,
    setName: vi.fn(),
    setAppUserModelId: vi.fn(),
    enableSandbox: vi.fn(),
    requestSingleInstanceLock: () => true,
    whenReady: async () => undefined,
    getPath: (name: string) => paths[name],
    setPath: (name: string, path: string) => (paths[name] = path),
    quit() {
      const preventDefault = vi.fn();
      app.emit('before-quit', { preventDefault });
      app.exited = preventDefault.mock.calls.length === 0;
    },
  });

  class BrowserWindow extends EventEmitter {
    static getAllWindows = () => windows;
    url = '';
    webContents = Object.assign(new EventEmitter(), {
      getURL: () => this.url,
      send: vi.fn(),
      setWindowOpenHandler: vi.fn(),
    });
    loadURL = async (url: string) => (this.url = url);
    isMinimized = () => false;
    focus = vi.fn();
    hide = vi.fn();
    setProgressBar = vi.fn();

    constructor(readonly options: Electron.BrowserWindowConstructorOptions) {
      super();
      windows.push(this);
      app.emit('web-contents-created', {}, this.webContents);
    }
  }

  class Notification extends EventEmitter {
    static isSupported = () => true;
    static shown: unknown[] = [];
    show = () => Notification.shown.push(this.options);

    constructor(readonly options: unknown) {
      super();
    }
  }

  return {
    app,
    BrowserWindow,
    Notification,
    Menu: { buildFromTemplate: vi.fn(), setApplicationMenu: vi.fn() },
    dialog: { showMessageBox: vi.fn(), showOpenDialog: vi.fn() },
    ipcMain: { handle: vi.fn() },
    nativeTheme: {},
    powerSaveBlocker: { start: vi.fn(() => 0), stop: vi.fn() },
    screen: {},
    session: { defaultSession: { setPermissionRequestHandler: vi.fn(), setPermissionCheckHandler: vi.fn() } },
    shell: { openExternal: vi.fn() },
  };
}
