import { Tooltip } from 'radix-ui';
import type { ComponentProps, ReactNode } from 'react';
import { Icon } from './Icon';

interface ButtonProps extends ComponentProps<'button'> {
  kind?: 'primary' | 'danger' | 'quiet';
  small?: boolean;
  icon?: string;
  busy?: boolean;
}

export function Button({ kind, small, icon, busy, className, disabled, children, ...rest }: ButtonProps): ReactNode {
  return (
    <button type="button" className={['button', kind, small && 'compact', className].filter(Boolean).join(' ')} disabled={disabled || busy} {...rest}>
      {(busy || icon) && <Icon name={busy || !icon ? 'mdi:loading' : icon} spin={busy} size={small ? 16 : 18} />}
      {children}
    </button>
  );
}

export function IconButton({ label, keys, className = '', ...rest }: ButtonProps & { icon: string; label: string; keys?: string }): ReactNode {
  return (
    <Tooltip.Root disableHoverableContent>
      {/* A tip that opened whenever a dialog handed the focus back would swallow the next Escape. */}
      <Tooltip.Trigger asChild onFocus={(event) => event.currentTarget.matches(':focus-visible') || event.preventDefault()}>
        <Button kind="quiet" className={`square ${className}`} aria-label={label} {...rest} />
      </Tooltip.Trigger>
      <Tooltip.Portal>
        <Tooltip.Content className="tip" sideOffset={6} collisionPadding={8}>
          {label} {keys && <kbd>{keys}</kbd>}
        </Tooltip.Content>
      </Tooltip.Portal>
    </Tooltip.Root>
  );
}
