import { monaco } from './monaco.ts';
import type { Marker, QuickFix } from './props.ts';

const RUN_FIX = 'tackroom.runQuickFix';
const SEVERITIES = {
  error: monaco.MarkerSeverity.Error,
  warning: monaco.MarkerSeverity.Warning,
  info: monaco.MarkerSeverity.Info,
};

const shown = new WeakMap<monaco.editor.ITextModel, readonly Marker[]>();

export function showMarkers(model: monaco.editor.ITextModel, markers: readonly Marker[]): void {
  const data = markers.map(
    ({
      message,
      severity = 'error',
      line,
      column = 1,
      endLine = line,
      endColumn = Number.MAX_SAFE_INTEGER,
    }) => {
      const {
        startLineNumber,
        startColumn,
        endLineNumber,
        endColumn: end,
      } = model.validateRange(new monaco.Range(line, column, endLine, endColumn));
      return {
        message,
        severity: SEVERITIES[severity],
        startLineNumber,
        startColumn,
        endLineNumber,
        endColumn: end,
      };
    },
  );
  // Setting the same markers again would close an open hover.
  const unchanged = JSON.stringify(shown.get(model)) === JSON.stringify(markers);
  shown.set(model, markers);
  if (!unchanged) monaco.editor.setModelMarkers(model, 'tackroom', data);
}

monaco.editor.registerCommand(
  RUN_FIX,
  (_services, model: monaco.editor.ITextModel, { title }: QuickFix, index: number) => {
    // The fix is looked up again, because the one that was offered may close over older text.
    shown
      .get(model)
      ?.[index]?.fixes?.find((fix) => fix.title === title)
      ?.run();
  },
);

monaco.languages.registerCodeActionProvider('*', {
  provideCodeActions: (model, range) => ({
    actions: (shown.get(model) ?? []).flatMap(({ line, endLine = line, fixes = [] }, index) =>
      line > range.endLineNumber || endLine < range.startLineNumber
        ? []
        : fixes.map((fix) => ({
            title: fix.title,
            kind: 'quickfix',
            command: { id: RUN_FIX, title: fix.title, arguments: [model, fix, index] },
          })),
    ),
    dispose: () => undefined,
  }),
});
