import { type ReactNode, useMemo } from 'react';
import { alignSheet, sheetsOf } from '../../../engine/study/compare/sheets.pure.ts';
import type { ShownDocument } from '../../../engine/tasks/documents/clip.ts';
import { Versions } from './Versions.tsx';

interface Props {
  path: string;
  /** From `clipDocument`. */
  shown: ShownDocument;
  /** The bytes of an image. */
  image?: Blob;
}

/** One document. It fills the remaining height of a flex column. */
export function DocumentView({ path, shown, image }: Props): ReactNode {
  const compared = useMemo(
    () => ({ sides: [shown], alignments: sheetsOf([shown.document]).map(alignSheet) }),
    [shown],
  );
  return (
    <Versions
      key={path}
      path={path}
      compared={compared}
      sides={[{ tone: 'neutral', image }]}
      start="preview"
    />
  );
}
