// A report as it is laid out. The terminal, Markdown, HTML and the window each draw this one structure.

export interface Table {
  /** A figure is set flush right. */
  columns: { title: string; figure?: boolean }[];
  rows: string[][];
}

export interface Point {
  x: number;
  y: number;
  /** What it stands for, shown on hover. */
  title: string;
  /** Rollouts to open side by side. */
  lanes?: string[];
}

export interface Series {
  name: string;
  /** The arm's place in the study, which picks its marker. */
  index: number;
  isBase: boolean;
  points: Point[];
}

export interface Plot {
  title: string;
  mark: 'dots' | 'lines' | 'bars';
  x: { label: string; scale: 'count' | 'tokens' | 'rank' };
  y: { label: string; scale: 'score' | 'points' };
  series: Series[];
}

export interface Section {
  title: string;
  table?: Table;
  plots?: Plot[];
  /** Paragraphs, below the table. */
  notes?: string[];
}
