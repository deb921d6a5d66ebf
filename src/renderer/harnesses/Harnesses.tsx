import type { ReactNode } from 'react';
import { Route, Switch } from 'wouter';
import { Overview } from './Overview.tsx';
import { SavedPage } from './SavedPage.tsx';
import { TreePage } from './TreePage.tsx';

export function Harnesses(): ReactNode {
  return (
    <Switch>
      <Route path="/harnesses/tree/:id">{({ id }) => <TreePage key={id} id={id} />}</Route>
      <Route path="/harnesses/:id">{({ id }) => <SavedPage key={id} id={id} />}</Route>
      <Route component={Overview} />
    </Switch>
  );
}
