import type { editor } from 'monaco-editor/editor.js';
import { isDark } from '../../lib/theme.ts';

/** A token of tokens.css in the current theme, as the hex that Monaco wants. */
function colour(token: string): string {
  const probe = document.body.appendChild(document.createElement('i'));
  probe.style.color = `var(--${token})`;
  const [red = 0, green = 0, blue = 0, alpha = 1] =
    getComputedStyle(probe)
      .color.match(/[\d.]+/g)
      ?.map(Number) ?? [];
  probe.remove();
  const channels = alpha === 1 ? [red, green, blue] : [red, green, blue, Math.round(alpha * 255)];
  return `#${channels.map((channel) => channel.toString(16).padStart(2, '0')).join('')}`;
}

const SYNTAX = {
  '': 'text',
  comment: 'text-muted',
  delimiter: 'text-muted',
  keyword: 'composed',
  string: 'success',
  number: 'domain',
  type: 'invariant',
  tag: 'invariant',
  variable: 'invariant',
  attribute: 'domain',
};

const PARTS = {
  focusBorder: 'focus',
  'editor.background': 'surface',
  'editor.foreground': 'text',
  'editor.lineHighlightBackground': 'hover',
  'editorLineNumber.foreground': 'text-faint',
  'editorLineNumber.activeForeground': 'text',
  'editorIndentGuide.background1': 'line',
  'editorWidget.background': 'raised',
  'editorWidget.border': 'line-strong',
  'editorHoverWidget.border': 'line-strong',
  'menu.background': 'raised',
  'menu.foreground': 'text',
  'list.hoverBackground': 'selected',
  'list.hoverForeground': 'text',
  'input.background': 'surface',
  'input.border': 'line-strong',
  descriptionForeground: 'text-faint',
  'editorOverviewRuler.errorForeground': 'failure',
  'scrollbar.shadow': 'line',
  'editorError.foreground': 'failure',
  'editorWarning.foreground': 'warning',
  'diffEditor.insertedLineBackground': 'added',
  'diffEditor.insertedTextBackground': 'added',
  'diffEditor.removedLineBackground': 'removed',
  'diffEditor.removedTextBackground': 'removed',
  'diffEditor.unchangedRegionBackground': 'sunken',
  'diffEditor.diagonalFill': 'line',
  'scrollbarSlider.background': 'selected',
};

export function currentTheme(): editor.IStandaloneThemeData {
  return {
    base: isDark.get() ? 'vs-dark' : 'vs',
    inherit: false,
    rules: [
      ...Object.entries(SYNTAX).map(([token, name]) => ({ token, foreground: colour(name) })),
      { token: 'strong', fontStyle: 'bold' },
      { token: 'emphasis', fontStyle: 'italic' },
    ],
    colors: {
      ...Object.fromEntries(Object.entries(PARTS).map(([part, name]) => [part, colour(name)])),
      'diffEditor.unchangedRegionShadow': '#00000000',
    },
  };
}
