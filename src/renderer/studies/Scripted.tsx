import { ScrollText } from 'lucide-react';
import type { ReactNode } from 'react';
import { Badge } from '../ui/index.ts';

export function Scripted(): ReactNode {
  return (
    <Badge icon={ScrollText} title="A script plays the model, so the scores measure nothing.">
      Scripted
    </Badge>
  );
}
