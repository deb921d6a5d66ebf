import { useMutation, type UseMutationResult } from '@tanstack/react-query';
import { Copy, FileDiff, Package, Trash2 } from 'lucide-react';
import { navigate } from 'wouter/use-browser-location';
import type { Manifest } from '../../engine/study/manifest.ts';
import type { StudySummary } from '../../engine/study/view.ts';
import { api, client, confirm, type MenuItem, toast } from '../ui/index.ts';
import { askToExport } from './bundle/ExportDialog.tsx';

export const openStudy = (id: string): void => navigate(`/studies/${id}`);

export function useDemo(): UseMutationResult<string, Error, { model: string } | undefined> {
  return useMutation(api.studies.demo.mutationOptions({ onSuccess: openStudy }));
}

export function canResume({
  id,
  status,
  imported,
  manifest,
}: StudySummary & { manifest: Manifest }): boolean {
  return (
    !imported &&
    manifest.bundle?.study !== id &&
    ['interrupted', 'cancelled', 'budget-exhausted'].includes(status)
  );
}

async function remove({ id, name, suiteFormat }: StudySummary): Promise<void> {
  const undo =
    suiteFormat === 'project' ? ' If you have applied its change, you can no longer undo that.' : '';
  const sure = await confirm({
    title: `Delete ${name}?`,
    description: `Its rollouts, deliverables and grades go for good. Its lessons stay in their libraries.${undo}`,
    action: 'Delete study',
    danger: true,
  });
  if (!sure) return;
  navigate('/studies');
  await client.studies.delete({ id, force: true });
  toast.done(`Deleted ${name}.`);
}

export function studyCommands(study: StudySummary): Exclude<MenuItem, 'separator'>[] {
  return [
    study.suiteFormat === 'project'
      ? { title: 'Review the change', icon: FileDiff, run: () => navigate(`/refine/${study.id}`) }
      : {
          title: 'Duplicate study',
          icon: Copy,
          disabled: study.imported,
          run: () => navigate(`/studies/new?from=${study.id}`),
        },
    {
      title: 'Export bundle…',
      icon: Package,
      disabled: study.status === 'running',
      run: () => askToExport(study),
    },
    {
      title: 'Delete study…',
      icon: Trash2,
      danger: true,
      disabled: study.status === 'running',
      run: () => remove(study),
    },
  ];
}
