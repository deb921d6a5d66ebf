import type { ReactNode } from 'react';
import { useLocation } from 'wouter';
import { PageHeader, Tabs, useCommands } from '../ui/index.ts';
import { General } from './General.tsx';
import { Models } from './models/Models.tsx';
import { Sandbox } from './Sandbox.tsx';

const PAGES = [
  { value: '/settings/models', label: 'Models', Page: Models },
  { value: '/settings/sandbox', label: 'Sandbox', Page: Sandbox },
  { value: '/settings/general', label: 'General', Page: General },
] as const;

export function Settings(): ReactNode {
  const [location, navigate] = useLocation();
  const { value, Page } = PAGES.find((page) => page.value === location) ?? PAGES[0];
  useCommands(
    'Settings',
    PAGES.map((page) => ({ title: `${page.label} settings`, run: () => navigate(page.value) })),
  );
  return (
    <>
      <PageHeader title="Settings" />
      <Tabs label="Settings" value={value} onChange={navigate} tabs={PAGES.map(({ Page, ...tab }) => tab)}>
        <Page />
      </Tabs>
    </>
  );
}
