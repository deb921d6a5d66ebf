import { Archive, ArchiveRestore, Check, Pencil } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { useLocation } from 'wouter';
import { Button, client, Kbd, useCommands } from '../../ui/index.ts';
import { act } from '../changes.ts';
import { RetireDialog } from '../dialogs/RetireDialog.tsx';
import { lessonPath, type Listed } from '../shared.tsx';

/** What can be done with a lesson as it stands: as buttons, as keys and in the palette. */
export function LessonActions({
  lesson: { id, state, approved },
  size,
}: {
  lesson: Listed;
  size?: 'small';
}): ReactNode {
  const [, navigate] = useLocation();
  // The id is kept, since the list may move on to another lesson while the dialog is open.
  const [retiring, setRetiring] = useState<string>();
  const actions = [
    state === 'active' &&
      !approved && {
        title: 'Approve',
        keys: 'a',
        icon: Check,
        run: () => act(client.library.review({ ids: [id], approved: true })),
      },
    state !== 'active' && {
      title: 'Restore',
      keys: 's',
      icon: ArchiveRestore,
      run: () => act(client.library.restore({ ids: [id] })),
    },
    {
      title: 'Edit',
      keys: 'e',
      icon: Pencil,
      run: () => navigate(`${lessonPath(id)}/edit`, { state: 'library' }),
    },
    state !== 'retired' && { title: 'Retire…', keys: 'r', icon: Archive, run: () => setRetiring(id) },
  ].filter((action) => action !== false);
  useCommands('Lesson', actions);
  return (
    <>
      {actions.map(({ title, keys, icon, run }) => (
        <Button key={title} size={size} icon={icon} aria-keyshortcuts={keys} onClick={run}>
          {title}
          {size && (
            <span aria-hidden>
              <Kbd keys={keys} />
            </span>
          )}
        </Button>
      ))}
      {retiring && <RetireDialog ids={[retiring]} onClose={() => setRetiring(undefined)} />}
    </>
  );
}
