import { Copy, FolderOutput, Pencil, Plus } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { Link } from 'wouter';
import {
  Badge,
  Button,
  chooseFolder,
  client,
  counted,
  formatCount,
  Menu,
  Row,
  Scroll,
  Section,
  Switch,
  Table,
  toast,
} from '../../ui/index.ts';
import { act } from '../changes.ts';
import { AskDialog } from '../dialogs/AskDialog.tsx';
import { type LibraryInfo, libraryTitle } from '../shared.tsx';

const NAME_HINT = 'A study file uses it with library: NAME.';

async function exportLibrary(library: string): Promise<void> {
  const path = await chooseFolder('Export into');
  if (!path) return;
  const { lessons } = await client.library.export({ library, path });
  toast.done(`Exported ${counted(lessons, 'lesson')} to ${path}`);
}

export function Libraries({ libraries }: { libraries: readonly LibraryInfo[] }): ReactNode {
  const [open, setOpen] = useState<{ to: 'create' | 'rename' | 'copy'; library: string }>();
  const dialog = { label: 'Name', hint: NAME_HINT, required: true, onClose: () => setOpen(undefined) };
  const setting = (key: 'frozen' | 'review', what: string) => (library: LibraryInfo) =>
    library.named && (
      <Row>
        <Switch
          hideLabel
          label={`${what} ${library.name}`}
          checked={library[key]}
          onChange={(on) => act(client.library.configure({ library: library.name, [key]: on }))}
        />
      </Row>
    );
  return (
    <Scroll>
      <Section
        title="Libraries"
        description="A study reads a frozen library as it is, and adds nothing. One that needs review offers only approved lessons."
        actions={
          <Button icon={Plus} onClick={() => setOpen({ to: 'create', library: '' })}>
            New library…
          </Button>
        }
      >
        <Table
          label="Libraries"
          items={libraries}
          keyOf={({ name }) => name}
          columns={[
            {
              header: 'Name',
              grow: true,
              cell: (library) => (
                <Row>
                  <Link className="truncate" href={`/library?library=${encodeURIComponent(library.name)}`}>
                    {libraryTitle(library)}
                  </Link>
                  {!library.named && (
                    <Badge title="Name it to use it in another study.">One study’s own</Badge>
                  )}
                </Row>
              ),
            },
            { header: 'Lessons', numeric: true, cell: ({ lessons }) => formatCount(lessons) },
            { header: 'In use', numeric: true, cell: ({ active }) => formatCount(active) },
            { header: 'To review', numeric: true, cell: ({ pending }) => formatCount(pending) },
            { header: 'Frozen', cell: setting('frozen', 'Freeze') },
            { header: 'Needs review', cell: setting('review', 'Require review in') },
            {
              header: '',
              cell: ({ name: library, named }) => (
                <Menu
                  items={[
                    {
                      title: named ? 'Rename…' : 'Name it…',
                      icon: Pencil,
                      run: () => setOpen({ to: 'rename', library }),
                    },
                    { title: 'Copy…', icon: Copy, run: () => setOpen({ to: 'copy', library }) },
                    {
                      title: 'Export as plain files…',
                      icon: FolderOutput,
                      run: () => exportLibrary(library),
                    },
                  ]}
                />
              ),
            },
          ]}
        />
      </Section>
      {open?.to === 'create' && (
        <AskDialog
          title="New library"
          action="Create"
          make={(name) => client.library.create({ name })}
          {...dialog}
        />
      )}
      {open?.to === 'rename' && (
        <AskDialog
          title="Name the library"
          initial={open.library.includes('/') ? '' : open.library}
          action="Rename"
          make={(name) => client.library.configure({ library: open.library, name })}
          {...dialog}
        />
      )}
      {open?.to === 'copy' && (
        <AskDialog
          title="Copy the library"
          action="Copy"
          make={(name) => client.library.copy({ library: open.library, name })}
          {...dialog}
        />
      )}
    </Scroll>
  );
}
