import { type ReactNode, useMemo, useState } from 'react';
import type { ComparedDocuments } from '../../../engine/study/compare/files.ts';
import { sheetsOf } from '../../../engine/study/compare/sheets.pure.ts';
import { Segmented, Select, Spacer, Toolbar } from '../../ui/index.ts';
import shared from '../shared.module.css';
import styles from './files.module.css';
import { hasPreview, Preview } from './Preview.tsx';
import { SheetView, type Side } from './SheetView.tsx';

type Mode = 'lines' | 'preview';

interface Props {
  path: string;
  compared: ComparedDocuments;
  sides: readonly (Side & { image?: Blob })[];
  /** Whether a file that has both starts as lines or as a preview. */
  start: Mode;
  /** At the start of the toolbar. */
  children?: ReactNode;
}

/** One or more versions of a file, side by side. */
export function Versions({ path, compared, sides, start, children }: Props): ReactNode {
  const documents = useMemo(() => compared.sides.map((side) => side?.document ?? null), [compared]);
  const sheets = useMemo(() => sheetsOf(documents), [documents]);
  const [chosen, choose] = useState(start);
  const [sheetIndex, setSheetIndex] = useState(0);

  const [sheet, alignment] = [sheets[sheetIndex], compared.alignments[sheetIndex]];
  const hasBoth = documents.some((document) => document?.kind === 'text' && hasPreview(document));
  const clipped = compared.sides.find((side) => side?.clipped)?.clipped;
  const unreadable = documents.find((document) => document?.kind === 'unreadable');
  const showsLines = sheet && alignment && !(hasBoth && chosen === 'preview');

  return (
    <div className={styles.file}>
      {(children ?? (hasBoth || sheets.length > 1)) && (
        <Toolbar className={styles.bar}>
          {children}
          <Spacer />
          {sheets.length > 1 && (
            <Select
              aria-label="Sheet"
              value={String(sheetIndex)}
              onChange={(value) => setSheetIndex(Number(value))}
              options={sheets.map(({ name, sides: versions }, index) => ({
                value: String(index),
                label:
                  compared.alignments[index]?.relations.some(Boolean) && versions.length > 1
                    ? `${name} (differs)`
                    : name,
              }))}
            />
          )}
          {hasBoth && (
            <Segmented
              label="Show as"
              value={chosen}
              onChange={choose}
              options={[
                { value: 'lines', label: sides.length > 1 ? 'Diff' : 'Source' },
                { value: 'preview', label: 'Preview' },
              ]}
            />
          )}
        </Toolbar>
      )}
      {clipped && (
        <p className={styles.clipped}>Clipped. {clipped} The rest is neither shown nor compared.</p>
      )}
      {showsLines && unreadable && (
        <p className={styles.clipped}>One version cannot be shown. {unreadable.reason}</p>
      )}
      {showsLines ? (
        <SheetView key={sheetIndex} label={path} sheet={sheet} alignment={alignment} sides={sides} />
      ) : (
        <div className={shared.columns}>
          {sides.map(({ heading, image }, side) => {
            const document = documents[side];
            return (
              <div key={side} tabIndex={0}>
                <div className={styles.top}>{heading}</div>
                {document && <Preview label={path} document={document} image={image} />}
              </div>
            );
          })}
        </div>
      )}
    </div>
  );
}
