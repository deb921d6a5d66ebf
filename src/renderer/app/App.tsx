import { Compass } from 'lucide-react';
import { type ReactNode, Suspense, useEffect } from 'react';
import { Redirect, useLocation } from 'wouter';
import { ConfirmHost } from '../ui/confirm.tsx';
import { EmptyState, Loading } from '../ui/Feedback.tsx';
import { FolderBrowserHost } from '../ui/FolderPicker.tsx';
import { setStatusBar } from '../ui/StatusItem.tsx';
import styles from './App.module.css';
import { ConnectionBanner } from './ConnectionBanner.tsx';
import { ErrorBoundary } from './ErrorBoundary.tsx';
import { FrameCommands } from './FrameCommands.tsx';
import { Sidebar } from './Sidebar.tsx';
import { Toasts } from './Toasts.tsx';
import { viewAt, views } from './views.ts';

function CurrentView(): ReactNode {
  const [location] = useLocation();
  const view = viewAt(location);
  useEffect(() => {
    document.title = view ? `${view.title} · Tackroom` : 'Tackroom';
  }, [view]);

  if (location === '/' && views[0]) return <Redirect to={views[0].path} replace />;
  if (!view) {
    return (
      <EmptyState icon={Compass} title="Nothing is at this address">
        Choose a view from the sidebar.
      </EmptyState>
    );
  }
  return (
    <ErrorBoundary resetOn={location}>
      <Suspense fallback={<Loading />}>
        <view.Component />
      </Suspense>
    </ErrorBoundary>
  );
}

export function App(): ReactNode {
  return (
    <div className={styles.frame}>
      <FrameCommands />
      {views.map(
        ({ path, Global }) =>
          Global && (
            <Suspense key={path}>
              <Global />
            </Suspense>
          ),
      )}
      <Sidebar />
      <main className={styles.main}>
        <ConnectionBanner />
        <CurrentView />
      </main>
      <footer className={styles.status} ref={setStatusBar} />
      <Toasts />
      <ConfirmHost />
      <FolderBrowserHost />
    </div>
  );
}
