import {
  Archive,
  ArchiveRestore,
  CalendarClock,
  Check,
  FolderOutput,
  Merge,
  Undo2,
  UserRound,
} from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { Button, client, counted, Input, Menu, Select, toast } from '../../ui/index.ts';
import { announce } from '../changes.ts';
import { AskDialog } from '../dialogs/AskDialog.tsx';
import { MergeDialog } from '../dialogs/MergeDialog.tsx';
import { RetireDialog } from '../dialogs/RetireDialog.tsx';
import { type LibraryInfo, libraryTitle, type Listed, timeOf } from '../shared.tsx';

interface Props {
  ids: string[];
  /** Those that are loaded, which need not be all of `ids`. */
  lessons: readonly Listed[];
  libraries: readonly LibraryInfo[];
  onDone: () => void;
}

export function BulkActions({ ids, lessons, libraries, onDone }: Props): ReactNode {
  const [open, setOpen] = useState<'retire' | 'merge' | 'move' | 'owner' | 'expiry'>();
  const chosen = new Set(ids);
  const loaded = lessons.filter(({ id }) => chosen.has(id));
  const dialog = { onClose: () => setOpen(undefined), onDone };
  const these = counted(ids.length, 'lesson');
  const review = (approved: boolean): Promise<void> =>
    announce(client.library.review({ ids, approved })).then(onDone);
  return (
    <>
      <Button size="small" icon={Check} onClick={() => void review(true).catch(toast.error)}>
        Approve
      </Button>
      <Button size="small" icon={Archive} onClick={() => setOpen('retire')}>
        Retire…
      </Button>
      <Menu
        items={[
          {
            title: 'Merge…',
            icon: Merge,
            disabled: ids.length < 2 || loaded.length < ids.length,
            run: () => setOpen('merge'),
          },
          { title: 'Move to a library…', icon: FolderOutput, run: () => setOpen('move') },
          { title: 'Set the owner…', icon: UserRound, run: () => setOpen('owner') },
          { title: 'Set the expiry…', icon: CalendarClock, run: () => setOpen('expiry') },
          'separator',
          { title: 'Send back to review', icon: Undo2, run: () => review(false) },
          {
            title: 'Restore',
            icon: ArchiveRestore,
            run: () => announce(client.library.restore({ ids })).then(onDone),
          },
        ]}
      />
      {open === 'retire' && <RetireDialog ids={ids} {...dialog} />}
      {open === 'merge' && <MergeDialog lessons={loaded} {...dialog} />}
      {open === 'move' && (
        <AskDialog
          title={`Move ${these}`}
          label="Library"
          action="Move"
          required
          make={(to) => client.library.move({ ids, to })}
          {...dialog}
        >
          {(field) => (
            <Select
              {...field}
              options={libraries.map((each) => ({ value: each.name, label: libraryTitle(each) }))}
            />
          )}
        </AskDialog>
      )}
      {open === 'owner' && (
        <AskDialog
          title={`Set the owner of ${these}`}
          label="Owner"
          hint="Leave it empty for none."
          action="Set"
          make={(owner) => client.library.assign({ ids, owner })}
          {...dialog}
        />
      )}
      {open === 'expiry' && (
        <AskDialog
          title={`Set the expiry of ${these}`}
          label="Not offered from"
          hint="Leave it empty for never."
          action="Set"
          make={(day) => client.library.assign({ ids, expires: timeOf(day) })}
          {...dialog}
        >
          {(field) => <Input type="date" {...field} />}
        </AskDialog>
      )}
    </>
  );
}
