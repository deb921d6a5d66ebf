import { useMutation } from '@tanstack/react-query';
import { Trash2 } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import type { RolloutHeader } from '../../../engine/study/rollouts.ts';
import { api, Button, Checkbox, confirm, counted, IconButton, List } from '../../ui/index.ts';
import { showLanes } from '../address.ts';
import shared from '../shared.module.css';
import styles from './catalog.module.css';
import { type Choice, isFull, toggled } from './choice.ts';

export function Imports({
  imports,
  chosen,
  onChange,
  opens,
}: Choice & { imports: RolloutHeader[] }): ReactNode {
  const [selected, setSelected] = useState<string>();
  const removal = useMutation(
    api.replay.removeImport.mutationOptions({
      onSuccess: (_, { id }) => onChange(chosen.filter((other) => other !== id)),
    }),
  );
  async function remove({ id, label }: RolloutHeader): Promise<void> {
    const asked = {
      title: `Remove ${label}?`,
      description: 'Its notes go too. The file that it came from is not touched.',
      action: 'Remove',
      danger: true,
    };
    if (await confirm(asked)) removal.mutate({ id });
  }
  return (
    <List
      label="Imports"
      role="grid"
      items={imports}
      keyOf={({ id }) => id}
      selected={selected}
      onSelect={({ id }) => setSelected(id)}
      onOpen={opens ? ({ id }) => showLanes([id]) : undefined}
      rowHeight={48}
      empty={<p className={shared.absent}>No import matches.</p>}
    >
      {(header) => {
        const { id, label, format, executor, model, scripted, totals } = header;
        return (
          <>
            <Checkbox
              hideLabel
              label={label}
              checked={chosen.includes(id)}
              disabled={isFull(chosen, id)}
              onChange={() => onChange(toggled(chosen, id))}
            />
            <div className={styles.twoLines}>
              <span className="truncate" title={label}>
                {label}
              </span>
              <span className="faint small truncate">
                {[scripted && 'scripted', format, executor, model, counted(totals.steps, 'step')]
                  .filter(Boolean)
                  .join(' · ')}
              </span>
            </div>
            {opens && (
              <>
                <IconButton
                  size="small"
                  icon={Trash2}
                  label={`Remove ${label}`}
                  onClick={() => void remove(header)}
                />
                <Button size="small" aria-label={`Replay ${label}`} onClick={() => showLanes([id])}>
                  Replay
                </Button>
              </>
            )}
          </>
        );
      }}
    </List>
  );
}
