import { lazy, type ReactNode } from 'react';
import { Route, Switch } from 'wouter';
import { ExportDialog } from './bundle/ExportDialog.tsx';
import { StudyList } from './list/StudyList.tsx';
import { type Place, StudyPage } from './study/StudyPage.tsx';
import { Welcome } from './welcome/Welcome.tsx';

const NewStudy = lazy(async () => ({ default: (await import('./new/NewStudy.tsx')).NewStudy }));

export function Studies(): ReactNode {
  return (
    <>
      <Switch>
        <Route path="/studies/new" component={NewStudy} />
        <Route path="/studies/welcome" component={Welcome} />
        <Route<Place> path="/studies/:id/:tab?/:run?">
          {(params) => <StudyPage key={params.id} {...params} />}
        </Route>
        <Route component={StudyList} />
      </Switch>
      <ExportDialog />
    </>
  );
}
