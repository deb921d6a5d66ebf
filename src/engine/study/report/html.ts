import { readFileSync } from 'node:fs';
import { resourcePath } from '../../paths.ts';
import { drawKey, drawPlot, type Shape } from './drawing.pure.ts';
import type { Plot, Section, Table } from './page.pure.ts';
import type { Report } from './report.ts';
import { allSections, factsOf } from './sections.ts';

type Node = Shape | string;

const escape = (text: string): string =>
  text.replace(/[&<>"]/g, (character) => `&#${character.charCodeAt(0)};`);

const element = (tag: string, children: Node[], attributes: Shape['attributes'] = {}): Shape => ({
  tag,
  attributes,
  children,
});

function serialise(node: Node): string {
  if (typeof node === 'string') return escape(node);
  const attributes = Object.entries(node.attributes).map(
    ([name, value]) => ` ${name}="${escape(String(value))}"`,
  );
  return `<${node.tag}${attributes.join('')}>${(node.children ?? []).map(serialise).join('')}</${node.tag}>`;
}

/** One file that needs nothing else, runs no script and makes no request. */
export function reportHtml(report: Report): string {
  const body = element('main', [
    element('h1', [report.name]),
    element('p', [factsOf(report)]),
    ...report.warnings.map((warning) => element('p', [warning], { class: 'warning' })),
    ...allSections(report).map(section),
  ]);
  return `<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<title>${escape(report.name)}</title>
<style>${readFileSync(resourcePath('report.css'), 'utf8')}</style>
${serialise(body)}
</html>
`;
}

function section({ title, table: figures, plots, notes = [] }: Section): Shape {
  return element('section', [
    element('h2', [title]),
    ...(figures ? [element('div', [table(figures)], { class: 'table' })] : []),
    ...(plots
      ? [
          element(
            'div',
            plots.map((plot) => figure(plot, plots)),
            { class: 'plots' },
          ),
        ]
      : []),
    ...notes.map((note) => element('p', [note])),
  ]);
}

function table({ columns, rows }: Table): Shape {
  const row = (tag: string, cells: string[]): Shape =>
    element(
      'tr',
      cells.map((cell, index) => element(tag, [cell], columns[index]?.figure ? { class: 'figure' } : {})),
    );
  return element('table', [
    row(
      'th',
      columns.map(({ title }) => title),
    ),
    ...rows.map((cells) => row('td', cells)),
  ]);
}

function figure(plot: Plot, among: Plot[]): Shape {
  const keys =
    plot.mark === 'bars' ? [] : plot.series.map((series) => element('span', [drawKey(series), series.name]));
  return element('figure', [
    element('figcaption', [plot.title]),
    drawPlot(plot, among),
    element('p', keys, { class: 'keys' }),
  ]);
}
