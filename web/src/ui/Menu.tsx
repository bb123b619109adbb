import { ContextMenu as Context, DropdownMenu as Dropdown } from 'radix-ui';
import type { ReactNode } from 'react';
import { Icon } from './Icon';

export type MenuItem =
  | { label: string; run: () => void; icon?: string; keys?: string; checked?: boolean; disabled?: boolean; danger?: boolean }
  | 'separator';

function Items({ items, parts }: { items: MenuItem[]; parts: typeof Dropdown | typeof Context }): ReactNode {
  return items.map((item, i) => {
    if (item === 'separator') return <parts.Separator key={i} className="menu-separator" />;
    const icon = item.checked ? 'mdi:check' : item.icon;
    return (
      <parts.Item
        key={i}
        className={item.danger ? 'menu-item danger' : 'menu-item'}
        disabled={item.disabled}
        onSelect={item.run}
        {...(item.checked !== undefined && { role: 'menuitemradio', 'aria-checked': item.checked })}
      >
        <span className="menu-icon">{icon && <Icon name={icon} size={16} />}</span>
        <span className="grow">{item.label}</span>
        {item.keys && <kbd aria-hidden>{item.keys}</kbd>}
      </parts.Item>
    );
  });
}

/** An item that moves the focus, as by opening a dialog, keeps it there. */
function keepMovedFocus(event: Event): void {
  if (document.activeElement !== document.body) event.preventDefault();
}

export function Menu({ trigger, items }: { trigger: ReactNode; items: MenuItem[] }): ReactNode {
  return (
    <Dropdown.Root modal={false}>
      <Dropdown.Trigger asChild>{trigger}</Dropdown.Trigger>
      <Dropdown.Portal>
        <Dropdown.Content className="menu" align="end" sideOffset={4} collisionPadding={8} onCloseAutoFocus={keepMovedFocus}>
          <Items items={items} parts={Dropdown} />
        </Dropdown.Content>
      </Dropdown.Portal>
    </Dropdown.Root>
  );
}

function LateItems({ items }: { items: () => MenuItem[] }): ReactNode {
  return <Items items={items()} parts={Context} />;
}

/** The menu of a right click on its child. It asks for its items when it opens. */
export function ContextMenu({ items, children }: { items: () => MenuItem[]; children: ReactNode }): ReactNode {
  return (
    <Context.Root modal={false}>
      <Context.Trigger asChild>{children}</Context.Trigger>
      <Context.Portal>
        <Context.Content className="menu" collisionPadding={8} onCloseAutoFocus={keepMovedFocus}>
          <LateItems items={items} />
        </Context.Content>
      </Context.Portal>
    </Context.Root>
  );
}
