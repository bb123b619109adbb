import { Component, type ReactNode } from 'react';
import { Button, Empty } from '../ui';
import { t } from '../wording';

/** Also catches a page whose files are gone because the server was upgraded. */
export class CrashGuard extends Component<{ children: ReactNode }, { error?: Error }> {
  state: { error?: Error } = {};

  static getDerivedStateFromError(error: Error): { error: Error } {
    return { error };
  }

  render(): ReactNode {
    if (!this.state.error) return this.props.children;
    return (
      <Empty icon="mdi:alert-circle-outline" title={t.states.crashed} hint={this.state.error.message}>
        <Button onClick={() => location.reload()}>{t.actions.reload}</Button>
      </Empty>
    );
  }
}
