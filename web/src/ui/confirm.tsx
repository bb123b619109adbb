import type { ReactNode } from 'react';
import { create } from 'zustand';
import { t } from '../wording';
import { Button } from './Button';
import { Dialog } from './Dialog';

interface Confirmation {
  title: string;
  description: string;
  /** Names what will happen, as "Delete" does. */
  action: string;
  danger?: boolean;
}

const useAsked = create<{ asked?: Confirmation & { resolve: (agreed: boolean) => void } }>(() => ({}));

export function confirm(question: Confirmation): Promise<boolean> {
  return new Promise((resolve) => useAsked.setState({ asked: { ...question, resolve } }));
}

export function Confirmations(): ReactNode {
  const { asked } = useAsked();
  if (!asked) return null;
  const answer = (agreed: boolean) => () => {
    useAsked.setState({ asked: undefined });
    asked.resolve(agreed);
  };
  return (
    <Dialog
      title={asked.title}
      description={asked.description}
      onClose={answer(false)}
      actions={
        <>
          <Button onClick={answer(false)}>{t.actions.cancel}</Button>
          <Button kind={asked.danger ? 'danger' : 'primary'} onClick={answer(true)}>
            {asked.action}
          </Button>
        </>
      }
    />
  );
}
