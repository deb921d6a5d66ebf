import type { LucideIcon } from 'lucide-react';
import { type RefObject, useEffect, useRef } from 'react';
import { belongsToFocus, matchesKeys } from './keys.ts';
import { toast } from './toast.ts';

export interface Command {
  title: string;
  run: () => unknown;
  /** A shortcut, such as `j` or `mod+s`. One without `mod` waits while the user types. */
  keys?: string;
  icon?: LucideIcon;
  disabled?: boolean;
}

export interface CommandGroup {
  heading: string;
  commands: Command[];
  inPalette: boolean;
}

const mounted = new Set<RefObject<CommandGroup>>();

function useGroup(group: CommandGroup): void {
  const latest = useRef(group);
  useEffect(() => {
    latest.current = group;
  });
  useEffect(() => {
    mounted.add(latest);
    return () => void mounted.delete(latest);
  }, []);
}

/** Offers commands in the palette, and binds their keys, while the component is mounted. Needs no memo. */
export function useCommands(heading: string, commands: Command[]): void {
  useGroup({ heading, commands, inPalette: true });
}

/** Keys that belong in the help sheet and not in the palette, such as next and previous. */
export function useShortcuts(heading: string, commands: (Command & { keys: string })[]): void {
  useGroup({ heading, commands, inPalette: false });
}

/** The groups mounted last come first, so a view's keys win over the frame's. */
function groups(): CommandGroup[] {
  return Array.from(mounted, ({ current }) => current).reverse();
}

export function commandsByHeading(
  wanted: (command: Command, group: CommandGroup) => boolean,
): [heading: string, commands: Command[]][] {
  const byHeading = new Map<string, Command[]>();
  for (const group of groups()) {
    const commands = group.commands.filter((command) => wanted(command, group));
    if (commands.length > 0)
      byHeading.set(group.heading, [...(byHeading.get(group.heading) ?? []), ...commands]);
  }
  return [...byHeading];
}

export function runCommand(command: Command): void {
  new Promise((resolve) => resolve(command.run())).catch(toast.error);
}

addEventListener('keydown', (event) => {
  if (event.defaultPrevented || event.isComposing || belongsToFocus(event)) return;
  const bound = groups()
    .flatMap(({ commands }) => commands)
    .filter(({ keys }) => keys && matchesKeys(event, keys));
  // Even a disabled Save keeps the browser's own Save dialog shut.
  if (bound.length > 0 && (event.metaKey || event.ctrlKey)) event.preventDefault();
  const command = bound.find(({ disabled }) => !disabled);
  if (!command) return;
  event.preventDefault();
  runCommand(command);
});
