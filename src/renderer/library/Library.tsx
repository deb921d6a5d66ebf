import { Plus, Undo2 } from 'lucide-react';
import type { ReactNode } from 'react';
import { Route, Switch, useLocation } from 'wouter';
import { useCommands } from '../ui/index.ts';
import { undo } from './changes.ts';
import { Home } from './browse/Home.tsx';
import { EditLesson, NewLesson } from './edit/EditPages.tsx';
import { LessonPage } from './lesson/LessonPage.tsx';

export function Library(): ReactNode {
  const [, navigate] = useLocation();
  useCommands('Library', [
    { title: 'Write a lesson', icon: Plus, run: () => navigate('/library/new') },
    { title: 'Undo the latest change to a library', icon: Undo2, run: () => undo() },
  ]);
  return (
    <Switch>
      <Route path="/library/new" component={NewLesson} />
      <Route path="/library/lessons/:id/edit">{({ id }) => <EditLesson key={id} id={id} />}</Route>
      <Route path="/library/lessons/:id">{({ id }) => <LessonPage key={id} id={id} />}</Route>
      <Route component={Home} />
    </Switch>
  );
}
