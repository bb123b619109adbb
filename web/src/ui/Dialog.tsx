import { Dialog as Primitive } from 'radix-ui';
import { useState, type ReactNode } from 'react';
import { t } from '../wording';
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
          // Neither a stray click beside a form nor closing a toast may throw away what was typed.
          onInteractOutside={(event) => (onSubmit || (event.target as Element).closest('.toasts')) && event.preventDefault()}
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
