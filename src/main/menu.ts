import { Menu, type MenuItemConstructorOptions as Item } from 'electron';
import type { MenuCommand } from '../preload/bridge.ts';

const VIEWS = ['Studies', 'Replay', 'Harnesses', 'Library', 'Tasks'];

export function installMenu(send: (command: MenuCommand) => void, changeDataFolder: () => void): void {
  const mac = process.platform === 'darwin';
  const separator: Item = { type: 'separator' };
  const item = (label: string, accelerator: string | undefined, command: MenuCommand): Item => ({
    label,
    accelerator,
    click: () => send(command),
  });
  const go = (label: string, accelerator: string, path: string): Item =>
    item(label, accelerator, { type: 'navigate', path });

  const template: Item[] = [
    {
      label: '&File',
      submenu: [
        go('New Study', 'CmdOrCtrl+N', '/studies/new'),
        separator,
        { label: 'Change Data Folder…', click: changeDataFolder },
        go('Settings', 'CmdOrCtrl+,', '/settings'),
        separator,
        { role: mac ? 'close' : 'quit' },
      ],
    },
    { role: 'editMenu' },
    {
      label: '&View',
      submenu: [
        item('Command Palette…', 'CmdOrCtrl+K', { type: 'palette' }),
        separator,
        { role: 'reload' },
        { role: 'toggleDevTools' },
        separator,
        { role: 'resetZoom' },
        { role: 'zoomIn' },
        { role: 'zoomOut' },
        { role: 'togglefullscreen' },
      ],
    },
    {
      label: '&Go',
      submenu: [
        item('Back', mac ? 'Cmd+[' : 'Alt+Left', { type: 'back' }),
        item('Forward', mac ? 'Cmd+]' : 'Alt+Right', { type: 'forward' }),
        separator,
        ...VIEWS.map((view, index) => go(view, `CmdOrCtrl+${index + 1}`, `/${view.toLowerCase()}`)),
      ],
    },
    { role: 'windowMenu' },
    { role: 'help', submenu: [item('Keyboard Shortcuts', undefined, { type: 'shortcuts' })] },
  ];
  if (mac) template.unshift({ role: 'appMenu' });
  Menu.setApplicationMenu(Menu.buildFromTemplate(template));
}
