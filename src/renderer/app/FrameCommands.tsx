import { Keyboard, Monitor, Moon, Sun } from 'lucide-react';
import { type ReactNode, useEffect } from 'react';
import { navigate } from 'wouter/use-browser-location';
import { useCommands, useShortcuts } from '../lib/commands.ts';
import { shell } from '../lib/shell.ts';
import { signal, useSignal } from '../lib/signal.ts';
import { setTheme } from '../lib/theme.ts';
import { Palette } from './Palette.tsx';
import { ShortcutSheet } from './ShortcutSheet.tsx';
import { mainViews, views } from './views.ts';

export const sheet = signal<'palette' | 'shortcuts' | undefined>(undefined);

const close = (): void => sheet.set(undefined);

/** The commands that every view has, and the two sheets that list commands. */
export function FrameCommands(): ReactNode {
  useCommands('Appearance', [
    { title: 'Use the light theme', icon: Sun, run: () => setTheme('light') },
    { title: 'Use the dark theme', icon: Moon, run: () => setTheme('dark') },
    { title: 'Follow the system theme', icon: Monitor, run: () => setTheme('system') },
  ]);
  useCommands('General', [
    { title: 'Keyboard shortcuts', icon: Keyboard, keys: '?', run: () => sheet.set('shortcuts') },
  ]);
  useShortcuts('General', [{ title: 'Command palette', keys: 'mod+k', run: () => sheet.set('palette') }]);
  useCommands(
    'Go to',
    views.map((view, index) => ({
      title: view.title,
      icon: view.icon,
      keys: mainViews.includes(view) ? `mod+${index + 1}` : undefined,
      run: () => navigate(view.path),
    })),
  );

  useEffect(
    () =>
      shell?.onMenuCommand((command) => {
        if (command.type === 'navigate') navigate(command.path);
        else if (command.type === 'back' || command.type === 'forward') history[command.type]();
        else sheet.set(command.type);
      }),
    [],
  );

  const open = useSignal(sheet);
  if (open === 'palette') return <Palette onClose={close} />;
  return open === 'shortcuts' && <ShortcutSheet onClose={close} />;
}
