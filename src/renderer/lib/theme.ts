import type { Theme } from '../../preload/bridge.ts';
import { shell } from './shell.ts';
import { signal, useSignal } from './signal.ts';

export type { Theme };

const systemIsDark = matchMedia('(prefers-color-scheme: dark)');
const saved = localStorage.getItem('theme');
const chosen = signal<Theme>(saved === 'light' || saved === 'dark' ? saved : 'system');

/** What is on screen, with `system` resolved. */
export const isDark = signal(false);

function apply(): void {
  const theme = chosen.get();
  document.documentElement.dataset.theme = theme;
  isDark.set(theme === 'system' ? systemIsDark.matches : theme === 'dark');
}

export function setTheme(theme: Theme): void {
  localStorage.setItem('theme', theme);
  chosen.set(theme);
  apply();
  void shell?.setTheme(theme);
}

export function useTheme(): Theme {
  return useSignal(chosen);
}

systemIsDark.addEventListener('change', apply);
apply();
