import { type ReactNode, useState } from 'react';
import { MOST_LANES } from '../../../engine/trajectory/align.pure.ts';
import { Dialog, Loaded } from '../../ui/index.ts';
import type { Lane } from '../comparison.ts';
import styles from '../shared.module.css';
import { Catalog, IMPORTS, useSources } from './Catalog.tsx';

interface Props {
  lanes: readonly Lane[];
  arrange: (ids: string[]) => void;
  onClose: () => void;
}

export function ChooseLanes({ lanes, arrange, onClose }: Props): ReactNode {
  const [chosen, setChosen] = useState(lanes.map(({ id }) => id));
  const run = (): void => {
    onClose();
    arrange(chosen);
  };
  return (
    <Dialog
      size="large"
      title="Choose lanes"
      description="Any rollouts of any study, and imports. The first is what the others are compared with."
      onClose={onClose}
      actions={
        <span className="muted tabular">
          {chosen.length} of {MOST_LANES} lanes
        </span>
      }
      submit={{ label: 'Show', run, disabled: chosen.length === 0 }}
    >
      <div className={styles.framed}>
        <Loaded query={useSources()}>
          {(sources) => (
            <Catalog
              sources={sources}
              start={lanes[0]?.study ?? IMPORTS}
              chosen={chosen}
              onChange={setChosen}
            />
          )}
        </Loaded>
      </div>
    </Dialog>
  );
}
