// The ways in which the console changes something on the server. Each then reads again what is shown.
import { useMutation } from '@tanstack/react-query';
import { useState, type ReactNode } from 'react';
import { queries } from '../../api/queries';
import { ApiError } from '../../api/request';
import { Button, confirm, Dialog, Notice, toastError } from '../../ui';
import { t } from '../../wording';

export const refresh = (): void => void queries.invalidateQueries();

export function act(change: () => Promise<unknown>): void {
  change().catch(toastError).finally(refresh);
}

export function actIfConfirmed(question: Parameters<typeof confirm>[0], change: () => Promise<unknown>): void {
  void confirm(question).then((isAgreed) => isAgreed && act(change));
}

export function askToDelete(name: string, consequence: string, remove: () => Promise<unknown>): void {
  actIfConfirmed({ title: t.actions.deleteNamed(name), description: consequence, action: t.actions.delete, danger: true }, remove);
}

/** The server's PUT creates or replaces, so a form for something new must itself refuse a name that is taken. */
export function refuseTaken(name: string, taken: string[]): void {
  if (taken.includes(name)) throw new Error(t.admin.taken(name));
}

export function Refusal({ error }: { error: Error | null }): ReactNode {
  if (!error) return null;
  const problems = error instanceof ApiError ? error.problems : [];
  return <Notice tone="danger">{problems.length === 0 ? error.message : problems.slice(0, 5).map((problem, i) => <p key={i}>{t.editor.transfer.fault(problem)}</p>)}</Notice>;
}

interface FormDialogProps {
  title: string;
  description?: string;
  size?: 'medium' | 'wide';
  action: string;
  /** For a dialog in which "Cancel" would be ambiguous. */
  dismiss?: string;
  disabled?: boolean;
  /** For a step that leads to another. */
  staysOpen?: boolean;
  submit: () => Promise<unknown>;
  onClose: () => void;
  children?: ReactNode;
}

/** A form that closes once the server has taken it, and otherwise keeps what was typed and says why. */
export function FormDialog({ action, dismiss = t.actions.cancel, disabled, staysOpen, submit, children, ...dialog }: FormDialogProps): ReactNode {
  const send = useMutation({ mutationFn: submit, onSuccess: refresh, gcTime: 0 });
  return (
    <Dialog
      {...dialog}
      onSubmit={() => send.mutate(undefined, { onSuccess: staysOpen ? undefined : dialog.onClose })}
      actions={
        <>
          {send.error && (
            <div className="dialog-refusal">
              <Refusal error={send.error} />
            </div>
          )}
          <Button onClick={dialog.onClose}>{dismiss}</Button>
          <Button kind="primary" type="submit" disabled={disabled} busy={send.isPending}>
            {action}
          </Button>
        </>
      }
    >
      {children}
    </Dialog>
  );
}

export type Closable = { onClose: () => void };

/** Gives the page's open dialog, and the function that opens one. */
export function useDialog(): [ReactNode, (draw: (props: Closable) => ReactNode) => void] {
  const [dialog, setDialog] = useState<ReactNode>();
  return [dialog, (draw) => setDialog(draw({ onClose: () => setDialog(undefined) }))];
}
