import { Keyboard, Search } from 'lucide-react';
import type { ReactNode } from 'react';
import { Link, useLocation } from 'wouter';
import icon from '../../../resources/icon.svg';
import { Kbd } from '../ui/Kbd.tsx';
import styles from './App.module.css';
import { sheet } from './FrameCommands.tsx';
import { bottomViews, mainViews, type View, viewAt } from './views.ts';

export function Sidebar(): ReactNode {
  const [location] = useLocation();
  const link = (view: View): ReactNode => (
    <Link
      key={view.path}
      href={view.path}
      className={styles.item}
      aria-current={view === viewAt(location) ? 'page' : undefined}
    >
      <view.icon />
      <span>{view.title}</span>
    </Link>
  );
  return (
    <nav className={styles.sidebar} aria-label="Views">
      <div className={styles.brand}>
        <img src={icon} alt="" width={24} height={24} />
        <span>Tackroom</span>
      </div>
      {mainViews.map(link)}
      <div className={styles.gap} />
      <button type="button" className={styles.item} onClick={() => sheet.set('palette')}>
        <Search />
        <span>Commands</span>
        <Kbd keys="mod+k" />
      </button>
      <button type="button" className={styles.item} onClick={() => sheet.set('shortcuts')}>
        <Keyboard />
        <span>Shortcuts</span>
        <Kbd keys="?" />
      </button>
      {bottomViews.map(link)}
    </nav>
  );
}
