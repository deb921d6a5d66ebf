import type { ReactNode } from 'react';
import { Route, Switch } from 'wouter';
import { NewRefinement } from './NewRefinement.tsx';
import { RefinementList } from './RefinementList.tsx';
import { RefinementPage } from './RefinementPage.tsx';

export function Refine(): ReactNode {
  return (
    <Switch>
      <Route path="/refine/new" component={NewRefinement} />
      <Route path="/refine/:id">{({ id }) => <RefinementPage key={id} id={id} />}</Route>
      <Route component={RefinementList} />
    </Switch>
  );
}
