import { Dialog as Primitive } from 'radix-ui';
import { useState, type ReactNode } from 'react';
import { create } from 'zustand';
import { t } from '../wording';
import { Button } from './Button';
import { Icon } from './Icon';

interface DialogProps {
  title: string;
  description?: string;
  size?: 'medium' | 'wide' | 'full';
  onClose: () => void;
  /** Makes the dialog a form, which Enter or a submit button among the actions sends. */
  onSubmit?: () => void;
  actions?: ReactNode;
  children?: ReactNode;
}

/** A modal dialog, open for as long as it is rendered. */
export function Dialog({ title, description, size, onClose, onSubmit, actions, children }: DialogProps): ReactNode {
  const [opener] = useState(document.activeElement);
  const content = (
    <>
      {children && <div className="dialog-body stack">{children}</div>}
      {actions && <div className="dialog-actions row">{actions}</div>}
    </>
  );
  return (
    <Primitive.Root open onOpenChange={onClose}>
      <Primitive.Portal>
        <Primitive.Overlay className="overlay" />
        <Primitive.Content
          className={`dialog ${size ?? ''}`}
          {...(!description && { 'aria-describedby': undefined })}
          onCloseAutoFocus={(event) => {
            event.preventDefault();
            if (opener instanceof HTMLElement && document.activeElement === document.body) opener.focus({ preventScroll: true });
          }}
        >
          <div className="dialog-head">
            <Primitive.Title>{title}</Primitive.Title>
            {description && <Primitive.Description className="muted">{description}</Primitive.Description>}
          </div>
          {onSubmit ? (
            <form
              onSubmit={(event) => {
                event.preventDefault();
                event.stopPropagation();
                onSubmit();
              }}
            >
              {content}
            </form>
          ) : (
            content
          )}
          <Primitive.Close className="button quiet square dialog-close" aria-label={t.actions.close}>
            <Icon name="mdi:close" />
          </Primitive.Close>
        </Primitive.Content>
      </Primitive.Portal>
    </Primitive.Root>
  );
}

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
