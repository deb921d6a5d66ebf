import { useQueries, useQuery } from '@tanstack/react-query';
import { Download, Equal, EqualNot, SquarePen } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { navigate } from 'wouter/use-browser-location';
import type { ComparedDocuments, ComparedFile } from '../../../engine/study/compare/files.ts';
import type { RolloutHeader } from '../../../engine/study/rollouts.ts';
import { harnessAddress } from '../../harnesses/address.ts';
import {
  api,
  Badge,
  client,
  download,
  formatBytes,
  IconButton,
  List,
  Loaded,
  roleOf,
  Spacer,
  toast,
} from '../../ui/index.ts';
import { LaneTag } from '../LaneTag.tsx';
import shared from '../shared.module.css';
import styles from './files.module.css';
import { Versions } from './Versions.tsx';

interface Props {
  lanes: readonly RolloutHeader[];
  /** By lane. */
  trees: (string | null)[];
  /** Harnesses list only what differs, and link to the editor. */
  holding: 'deliverables' | 'harnesses';
  /** Shown when there is no file to list. */
  empty: string;
  /** The chosen file, if the caller keeps it. */
  path?: string;
  onChoose?: (path: string) => void;
}

const differs = ({ versions }: ComparedFile): boolean =>
  versions.some((version) => version?.blob !== versions[0]?.blob);

const unpack = (json: string): ComparedDocuments => JSON.parse(json) as ComparedDocuments;

/** Several trees side by side: their files, and the versions of the chosen one. */
export function Trees(props: Props): ReactNode {
  const { lanes, trees, holding, empty } = props;
  const query = useQuery(api.replay.files.queryOptions({ input: { trees }, staleTime: Infinity }));
  const [kept, keep] = useState<string>();
  const { path = kept, onChoose = keep } = props;
  const many = lanes.length > 1;

  return (
    <Loaded query={query}>
      {(all) => {
        const files = holding === 'harnesses' && many ? all.filter(differs) : all;
        const file = files.find((each) => each.path === path) ?? files.find(differs) ?? files[0];
        if (!file) return <p className={shared.absent}>{empty}</p>;
        return (
          <div className={styles.browser}>
            {files.length > 1 && (
              <div className={styles.list}>
                <List
                  label="Files"
                  items={files}
                  keyOf={(each) => each.path}
                  selected={file.path}
                  onSelect={(each) => onChoose(each.path)}
                >
                  {(each) => (
                    <>
                      <span className={`${styles.path} truncate`} title={each.path}>
                        <bdi>{each.path}</bdi>
                      </span>
                      {many &&
                        holding === 'deliverables' &&
                        (differs(each) ? (
                          <EqualNot aria-label="differs" />
                        ) : (
                          <Equal aria-label="identical" className="faint" />
                        ))}
                    </>
                  )}
                </List>
              </div>
            )}
            <div className={styles.file}>
              <File key={file.path} {...props} file={file} />
            </div>
          </div>
        );
      }}
    </Loaded>
  );
}

function File({ lanes, trees, holding, file }: Props & { file: ComparedFile }): ReactNode {
  const { path, versions } = file;
  const blobs = versions.map((version) => version?.blob ?? null);
  const query = useQuery(
    api.replay.documents.queryOptions({
      input: { path, blobs },
      select: unpack,
      staleTime: Infinity,
      gcTime: 30_000,
      structuralSharing: false,
    }),
  );
  const pictured = [
    ...new Set(blobs.filter((_, side) => query.data?.sides[side]?.document.kind === 'image')),
  ];
  const images = useQueries({
    queries: pictured.map((blob) =>
      api.replay.file.queryOptions({ input: { blob: blob ?? '' }, staleTime: Infinity }),
    ),
  });
  const save = (blob: string): void => {
    client.replay
      .file({ blob })
      .then((bytes) => download(path.split('/').at(-1) ?? path, bytes), toast.error);
  };

  const sides = lanes.map((lane, side) => {
    const [version, tree] = [versions[side], trees[side]];
    const twin = lanes[blobs.indexOf(version?.blob ?? null)];
    const heading = (
      <div className={styles.heading}>
        <LaneTag lane={lane} />
        <span className="faint small truncate">
          {!version
            ? 'no such file'
            : twin === lane
              ? formatBytes(version.size)
              : `same as ${twin?.label ?? ''}`}
        </span>
        <Spacer />
        {version && tree && holding === 'harnesses' && (
          <IconButton
            size="small"
            icon={SquarePen}
            label={`Open ${lane.label}’s in Harnesses`}
            onClick={() =>
              navigate(harnessAddress(tree, { file: path, against: side > 0 ? trees[0] : null }))
            }
          />
        )}
        {version && holding === 'deliverables' && (
          <IconButton
            size="small"
            icon={Download}
            label={`Save ${lane.label}’s`}
            onClick={() => save(version.blob)}
          />
        )}
      </div>
    );
    return {
      tone: roleOf(lane.label) ?? ('neutral' as const),
      heading,
      image: images[pictured.indexOf(version?.blob ?? null)]?.data,
    };
  });

  return (
    <Loaded query={query}>
      {(compared) => (
        <Versions
          path={path}
          compared={compared}
          sides={sides}
          start={differs(file) || holding === 'harnesses' ? 'lines' : 'preview'}
        >
          <span className="mono truncate">{path}</span>
          {lanes.length > 1 && <Badge>{differs(file) ? 'differs' : 'identical'}</Badge>}
        </Versions>
      )}
    </Loaded>
  );
}
