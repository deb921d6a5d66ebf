import { type ReactNode, useMemo, useState } from 'react';
import { HarnessDiff, HarnessEditor } from '../../harnesses/index.ts';
import { harnessAddress } from '../../harnesses/address.ts';
import { LinkButton, Segmented, Spacer, Toolbar } from '../../ui/index.ts';
import { firstChanged, harnessOf, type Viewed } from '../shared.tsx';

export function Harness({ lesson }: { lesson: Viewed }): ReactNode {
  const { surface, files, baseFiles } = lesson;
  const [harness, base] = useMemo(() => [harnessOf(files), harnessOf(baseFiles)], [files, baseFiles]);
  const [show, setShow] = useState<'whole' | 'diff'>('whole');
  const [file, setFile] = useState(firstChanged(baseFiles, files));
  return (
    <>
      <Toolbar>
        <Segmented
          label="Show"
          value={show}
          onChange={setShow}
          options={[
            { value: 'whole', label: 'Whole harness' },
            { value: 'diff', label: 'Against the base' },
          ]}
        />
        <Spacer />
        <LinkButton size="small" variant="ghost" href={harnessAddress(lesson.harness)}>
          Open in Harnesses
        </LinkButton>
      </Toolbar>
      {show === 'diff' ? (
        <HarnessDiff before={base} after={harness} />
      ) : (
        <HarnessEditor surface={surface} value={harness} original={base} file={file} onFile={setFile} />
      )}
    </>
  );
}
