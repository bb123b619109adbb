import type { ReactNode } from 'react';
import { create } from 'zustand';
import { t } from '../wording';
import { Button } from './Button';
import { Notice, type Tone } from './states';

interface Toast {
  message: string;
  tone: Tone;
  /** Until it is dismissed. */
  stays: boolean;
}

const useToasts = create<{ toasts: Toast[] }>(() => ({ toasts: [] }));

function dismiss(gone: Toast): void {
  useToasts.setState(({ toasts }) => ({ toasts: toasts.filter((other) => other !== gone) }));
}

/** Three that pass and three that stay are shown, so a passing one never pushes an error out. */
export function toast(message: string, tone: Tone = 'success', stays = tone === 'danger'): void {
  const added = { message, tone, stays };
  useToasts.setState(({ toasts }) => {
    const others = toasts.filter((other) => other.message !== message);
    const oldest = others.filter((other) => other.stays === stays).at(-3);
    return { toasts: [...others.filter((other) => other !== oldest), added] };
  });
  if (!stays) setTimeout(() => dismiss(added), 5000);
}

/** What an import or an export has to say is shown together, and stays, since it is said only once. */
export function toastWarnings(messages: string[]): void {
  if (messages.length > 0) toast([...new Set(messages)].join('\n'), 'warning', true);
}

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
