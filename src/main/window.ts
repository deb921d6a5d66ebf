import { BrowserWindow, nativeTheme, type Rectangle, screen } from 'electron';
import { ICON, PRELOAD } from './paths.ts';
import { preferences, remember } from './preferences.ts';

/** False once the display that the window was left on is unplugged. */
function isOnScreen(bounds: Rectangle): boolean {
  const area = screen.getDisplayMatching(bounds).workArea;
  const overlaps = (start: 'x' | 'y', size: 'width' | 'height'): boolean =>
    bounds[start] < area[start] + area[size] && area[start] < bounds[start] + bounds[size];
  return overlaps('x', 'width') && overlaps('y', 'height');
}

export function createWindow(): BrowserWindow {
  const { bounds, maximized } = preferences();
  const window = new BrowserWindow({
    ...(bounds && isOnScreen(bounds) ? bounds : { width: 1440, height: 900 }),
    minWidth: 900,
    minHeight: 560,
    title: 'Tackroom',
    icon: ICON,
    backgroundColor: nativeTheme.shouldUseDarkColors ? '#111214' : '#f6f6f5',
    webPreferences: {
      preload: PRELOAD,
      contextIsolation: true,
      sandbox: true,
      nodeIntegration: false,
      webSecurity: true,
      webviewTag: false,
      // The spell checker downloads its dictionaries.
      spellcheck: false,
    },
  });
  if (maximized) window.maximize();
  window.on('close', () => remember({ bounds: window.getNormalBounds(), maximized: window.isMaximized() }));
  window.webContents.on('render-process-gone', (_event, { reason }) => {
    if (reason === 'crashed' || reason === 'oom') window.webContents.reload();
  });
  return window;
}

/**
 * Points the window at an engine, keeping the view that it shows. After a restart on the same port only
 * the fragment differs, so the page takes the new token without reloading.
 */
export function connect(window: BrowserWindow, engineUrl: string, path?: string): void {
  const shown = new URL(window.webContents.getURL() || engineUrl);
  const target = new URL(path ?? shown.pathname + shown.search, engineUrl);
  target.hash = new URL(engineUrl).hash;
  // A load fails only if the engine died again, and then its restart connects anew.
  window.loadURL(target.href).catch(() => undefined);
}
