import { Bug } from 'lucide-react';
import { Component, type ReactNode } from 'react';
import { messageOf } from '../lib/toast.ts';
import { Button } from '../ui/Button.tsx';
import { EmptyState } from '../ui/Feedback.tsx';

interface Props {
  /** The children get another try when this changes. */
  resetOn: string;
  children: ReactNode;
}

interface State {
  message?: string;
}

export class ErrorBoundary extends Component<Props, State> {
  override state: State = {};

  static getDerivedStateFromError(error: unknown): State {
    return { message: messageOf(error) };
  }

  override componentDidUpdate(previous: Props, { message }: State): void {
    if (message !== undefined && previous.resetOn !== this.props.resetOn)
      this.setState({ message: undefined });
  }

  override render(): ReactNode {
    if (this.state.message === undefined) return this.props.children;
    return (
      <EmptyState
        icon={Bug}
        title="This view could not be shown"
        actions={<Button onClick={() => location.reload()}>Reload</Button>}
      >
        Running studies are not affected. <code>{this.state.message}</code>
      </EmptyState>
    );
  }
}
