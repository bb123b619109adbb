import type { ReactNode } from 'react';
import { create } from 'zustand';
import { t } from '../wording';
import { Button } from './Button';
import { Notice, type Tone } from './states';

interface Toast {
  message: string;
  tone: Tone;
}

const useToasts = create<{ toasts: Toast[] }>(() => ({ toasts: [] }));

function dismiss(gone: Toast): void {
  useToasts.setState(({ toasts }) => ({ toasts: toasts.filter((other) => other !== gone) }));
}

export function toast(message: string, tone: Tone = 'success'): void {
  const added = { message, tone };
  useToasts.setState(({ toasts }) => ({ toasts: [...toasts.filter((other) => other.message !== message).slice(-2), added] }));
  if (tone !== 'danger') setTimeout(() => dismiss(added), 5000);
}

/** An error stays until it is dismissed. */
export function toastError(error: unknown): void {
  toast(error instanceof Error ? error.message : String(error), 'danger');
}

export function Toasts(): ReactNode {
  const { toasts } = useToasts();
  return (
    <section className="toasts" aria-label={t.shell.notifications} aria-live="polite">
      {toasts.map((shown) => (
        <Notice
          key={shown.message}
          tone={shown.tone}
          actions={<Button kind="quiet" small className="square" icon="mdi:close" aria-label={t.actions.close} onClick={() => dismiss(shown)} />}
        >
          {shown.message}
        </Notice>
      ))}
    </section>
  );
}
