import { useQuery } from '@tanstack/react-query';
import { FolderOpen, Monitor, Moon, Sun } from 'lucide-react';
import type { ReactNode } from 'react';
import {
  api,
  Button,
  Card,
  CopyButton,
  Facts,
  formatBytes,
  Loaded,
  Row,
  Scroll,
  Section,
  Segmented,
  setTheme,
  shell,
  Spacer,
  toast,
  useTheme,
} from '../ui/index.ts';

const THEMES = [
  { value: 'system', label: 'System', icon: Monitor },
  { value: 'light', label: 'Light', icon: Sun },
  { value: 'dark', label: 'Dark', icon: Moon },
] as const;

export function General(): ReactNode {
  const about = useQuery(api.settings.about.queryOptions());
  return (
    <Scroll narrow>
      <Section title="Theme">
        <Row>
          <Segmented label="Theme" value={useTheme()} onChange={setTheme} options={THEMES} />
        </Row>
      </Section>
      <Loaded query={about}>
        {({ dataDir, bytes, version, node }) => (
          <>
            <Section
              title="Data folder"
              description="Every study, harness and lesson is in one SQLite file here. Keys are beside it, in .env."
              actions={
                shell && (
                  <Button icon={FolderOpen} onClick={() => void shell?.changeDataFolder().catch(toast.error)}>
                    Change…
                  </Button>
                )
              }
            >
              <Card>
                <Row>
                  <span className="mono truncate" title={dataDir}>
                    {dataDir}
                  </span>
                  <CopyButton text={dataDir} label="Copy the path" />
                  <Spacer />
                  <span className="muted tabular">{formatBytes(bytes).replace(' ', '\u00A0')}</span>
                </Row>
              </Card>
              <p className="faint small">
                {shell ? (
                  'Changing it restarts the engine on the other folder. Nothing is moved or deleted.'
                ) : (
                  <>
                    To use another, start again with <code>tackroom ui --data DIR</code>.
                  </>
                )}
              </p>
            </Section>
            <Section title="About">
              <Facts facts={{ Tackroom: version, Node: node }} />
            </Section>
          </>
        )}
      </Loaded>
    </Scroll>
  );
}
