import type { UseQueryResult } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import { useMay } from '../../api/session';
import { Button, copyText, Empty, Loaded, Page } from '../../ui';
import { t } from '../../wording';
import { askToDelete, deleteItem, editItem, RowMenu, Table, useDialog, type Closable, type Column } from '../parts';

interface TaggedValuesProps<Item> {
  words: Record<'title' | 'hint' | 'new' | 'none' | 'noneHint', string>;
  icon: string;
  /** A setting reads an item as `${{ root.NAME }}`. */
  root: 'secrets' | 'vars';
  query: UseQueryResult<{ items: Item[] }>;
  columns: Column<Item>[];
  /** Without an item, it makes a new one. */
  form: (props: Closable, item?: Item) => ReactNode;
  remove: (name: string) => Promise<unknown>;
}

/** The page of secrets or of variables. */
export function TaggedValues<Item extends { name: string }>({ words, icon, root, query, columns, form, remove }: TaggedValuesProps<Item>): ReactNode {
  const mayChange = useMay()('secrets');
  const [dialog, open] = useDialog();
  const edit = (item?: Item) => () => open((props) => form(props, item));
  const menu = (item: Item): ReactNode => (
    <RowMenu
      name={item.name}
      items={[
        mayChange && editItem(edit(item)),
        { label: t.admin.copyTag, icon: 'mdi:content-copy', run: () => void copyText(`\${{ ${root}.${item.name} }}`) },
        mayChange && deleteItem(() => askToDelete(item.name, t.admin.breaksReaders, () => remove(item.name))),
      ]}
    />
  );
  const empty = <Empty icon={icon} title={words.none} hint={mayChange ? words.noneHint : t.admin.askAdmin} />;
  return (
    <Page title={words.title} hint={words.hint} actions={mayChange && <Button kind="primary" icon="mdi:plus" onClick={edit()}>{words.new}</Button>}>
      <Loaded query={query}>{({ items }) => <Table label={words.title} rows={items} keyOf={({ name }) => name} actions={menu} {...{ columns, empty }} />}</Loaded>
      {dialog}
    </Page>
  );
}
