// Keys are written as `j`, `?`, `shift+n`, `mod+enter` or `arrowleft`. `mod` is ⌘ on macOS and Ctrl elsewhere.
import { isMac } from './shell.ts';

const CAPS: Record<string, string> = {
  mod: isMac ? '⌘' : 'Ctrl',
  alt: isMac ? '⌥' : 'Alt',
  shift: isMac ? '⇧' : 'Shift',
  enter: '↵',
  escape: 'Esc',
  arrowup: '↑',
  arrowdown: '↓',
  arrowleft: '←',
  arrowright: '→',
};

export function keyCaps(keys: string): string[] {
  return keys.split('+').map((key) => CAPS[key] ?? key.charAt(0).toUpperCase() + key.slice(1));
}

export function matchesKeys(event: KeyboardEvent, keys: string): boolean {
  const parts = keys.toLowerCase().split('+');
  const key = event.key === ' ' ? 'space' : event.key.toLowerCase();
  // Whether a symbol takes Shift depends on the keyboard's layout.
  const isSymbol = /^[^a-z]$/.test(key);
  return (
    key === parts.at(-1) &&
    (isMac ? event.metaKey : event.ctrlKey) === parts.includes('mod') &&
    event.altKey === parts.includes('alt') &&
    (isSymbol || event.shiftKey === parts.includes('shift'))
  );
}

/** Whether the focused element has its own use for this key press. */
export function belongsToFocus(event: KeyboardEvent): boolean {
  const within = (selector: string): boolean =>
    event.target instanceof Element && !!event.target.closest(selector);
  if (within('[role=dialog], [role=alertdialog], [role=menu]')) return true;
  if (within('input, textarea, select, [role=combobox], [data-radix-select-viewport], .monaco-editor')) {
    return !(event.metaKey || event.ctrlKey) || /^([acvxyz]|arrow.*|backspace)$/i.test(event.key);
  }
  return (
    (event.key === ' ' || event.key === 'Enter') &&
    !event.metaKey &&
    !event.ctrlKey &&
    within('button, a, summary')
  );
}
