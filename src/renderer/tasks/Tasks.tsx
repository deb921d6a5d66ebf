import { useQuery } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import { Route, Switch } from 'wouter';
import { api, live, Loaded } from '../ui/index.ts';
import { Browser } from './Browser.tsx';
import { NewTask } from './NewTask.tsx';

export function Tasks(): ReactNode {
  const query = useQuery(api.tasks.suites.queryOptions({ meta: live }));
  return (
    <Loaded query={query}>
      {(suites) => (
        <Switch>
          <Route path="/tasks/new">
            <NewTask suites={suites} />
          </Route>
          <Route>
            <Browser suites={suites} />
          </Route>
        </Switch>
      )}
    </Loaded>
  );
}
