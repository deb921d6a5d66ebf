import { useQuery } from '@tanstack/react-query';
import { Compass, FlaskConical, Play, Plus } from 'lucide-react';
import type { ReactNode } from 'react';
import { Link, useLocation } from 'wouter';
import { api, paced, Spinner, StatusItem, useCommands } from '../ui/index.ts';
import { useDemo } from './actions.ts';

const IN_PALETTE = 20;
const IN_STATUS_BAR = 3;

/** In every view: the studies' commands, and those that are running or being set up. */
export function Everywhere(): ReactNode {
  const [location, navigate] = useLocation();
  const demo = useDemo();
  const { data } = useQuery(api.studies.activity.queryOptions({ meta: paced }));
  const studies = data?.studies ?? [];

  useCommands('Studies', [
    { title: 'New study', icon: Plus, run: () => navigate('/studies/new') },
    { title: 'Run the demo', icon: Play, run: () => demo.mutate(undefined) },
    { title: 'Get started', icon: Compass, run: () => navigate('/studies/welcome') },
    ...studies.slice(0, IN_PALETTE).map(({ id, name }) => ({
      title: `Open ${name} (${id})`,
      icon: FlaskConical,
      run: () => navigate(`/studies/${id}`),
    })),
  ]);

  const elsewhere = studies.filter(
    ({ id, status }) => status === 'running' && !location.startsWith(`/studies/${id}`),
  );
  if (elsewhere.length === 0 && !data?.starting) return null;
  return (
    <StatusItem end>
      <Spinner />
      {data?.starting && (
        <span className="truncate" style={{ maxWidth: 480 }}>
          {data.starting}
        </span>
      )}
      {elsewhere.slice(0, IN_STATUS_BAR).map(({ id, name, fraction }) => (
        <Link key={id} href={`/studies/${id}`} className="truncate" style={{ maxWidth: 200 }}>
          {Math.floor(fraction * 100)}% {name}
        </Link>
      ))}
      {elsewhere.length > IN_STATUS_BAR && `and ${elsewhere.length - IN_STATUS_BAR} more`}
    </StatusItem>
  );
}
