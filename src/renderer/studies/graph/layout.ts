// Where the boxes and wires of a stage graph go. Columns run left to right, and wrap as words do.

export interface Box {
  x: number;
  y: number;
}

export interface Column {
  x: number;
  headingY: number;
  /** `into` and `out` are the SVG paths of its wires. */
  boxes: (Box & { into: string; out: string })[];
  /** The wire that joins it to the column before. */
  trunk: string;
}

export interface Layout {
  width: number;
  height: number;
  /** One line to a box, where two would not fit. */
  compact: boolean;
  box: { width: number; height: number };
  columns: Column[];
}

const ROOMY = { least: 120, most: 184, height: 50, gap: 8, gutter: 44 };
const COMPACT = { least: 116, most: 160, height: 26, gap: 4, gutter: 32 };
const MOST_ROOMY_ROWS = 4;

const HEADING = 24;
const BAND_GAP = 28;
const MARGIN = 32;

const PADDING = 12;
const RADIUS = 6;

/** A line through points that differ in x or in y, with its corners rounded. */
function wire(...through: Box[]): string {
  const points = through.filter((point, i) => point.x !== through[i - 1]?.x || point.y !== through[i - 1]?.y);
  const toward = (from: Box, to: Box): string => {
    const step = (delta: number): number => Math.sign(delta) * Math.min(RADIUS, Math.abs(delta) / 2);
    return `${from.x + step(to.x - from.x)} ${from.y + step(to.y - from.y)}`;
  };
  return points
    .map((point, i) => {
      const [before, after] = [points[i - 1], points[i + 1]];
      const at = `${point.x} ${point.y}`;
      if (!before) return `M${at}`;
      return after ? `L${toward(point, before)}Q${at} ${toward(point, after)}` : `L${at}`;
    })
    .join('');
}

/** `sizes` holds the number of boxes in each column. */
export function layOut(sizes: readonly number[], available: number): Layout {
  const room = available - 2 * MARGIN;
  const fitting = ({ least, gutter }: typeof ROOMY): number =>
    Math.max(2, Math.floor((room + gutter) / (least + gutter)));
  const compact = Math.max(...sizes) > MOST_ROOMY_ROWS || sizes.length > fitting(ROOMY);
  const measures = compact ? COMPACT : ROOMY;
  const { height, gap, gutter } = measures;

  const bands = Math.ceil(sizes.length / fitting(measures));
  const perBand = Math.ceil(sizes.length / bands);
  const width = Math.max(
    measures.least,
    Math.min(measures.most, Math.floor((room + gutter) / perBand - gutter)),
  );
  const stub = Math.round(gutter / 3) + RADIUS;
  const extent = (boxes: number): number => boxes * (height + gap) - gap;

  const columns: Column[] = [];
  let top = PADDING;
  let exit: Box | undefined;
  for (let band = 0; band * perBand < sizes.length; band++) {
    const ofBand = sizes.slice(band * perBand, (band + 1) * perBand);
    const tall = extent(Math.max(...ofBand));
    const middle = top + HEADING + tall / 2;

    for (const [place, size] of ofBand.entries()) {
      const x = MARGIN + place * (width + gutter);
      const entry = { x: x - stub, y: middle };
      const from = exit;
      exit = { x: x + width + stub, y: middle };
      const isLast = columns.length === sizes.length - 1;
      const returning = top - BAND_GAP / 2;
      const hub = exit;
      const boxes = Array.from({ length: size }, (_, row) => {
        const y = middle - extent(size) / 2 + row * (height + gap);
        const level = y + height / 2;
        const branch = (edge: number, bus: number, end: Box): string =>
          wire({ x: edge, y: level }, { x: bus, y: level }, { x: bus, y: middle }, end);
        return {
          x,
          y,
          into: from ? branch(x, entry.x + RADIUS, entry) : '',
          out: isLast ? '' : branch(x + width, hub.x - RADIUS, hub),
        };
      });
      const around = (start: Box): Box[] => [
        { x: start.x + RADIUS, y: start.y },
        { x: start.x + RADIUS, y: returning },
        { x: entry.x - RADIUS, y: returning },
        { x: entry.x - RADIUS, y: middle },
      ];
      columns.push({
        x,
        headingY: top,
        boxes,
        trunk: from ? wire(from, ...(place ? [] : around(from)), entry) : '',
      });
    }
    top += HEADING + tall + BAND_GAP;
  }

  return {
    width: 2 * MARGIN + perBand * (width + gutter) - gutter,
    height: top - BAND_GAP + PADDING + gap,
    compact,
    box: { width, height },
    columns,
  };
}
