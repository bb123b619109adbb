import type { ReactNode } from 'react';
import type { Pages } from '../../api/pages';
import { Button, Empty, Icon, IconButton, Loaded, Menu, Notice, type MenuItem } from '../../ui';
import { t } from '../../wording';

export interface Column<Row> {
  title: string;
  cell: (row: Row) => ReactNode;
  /** As narrow as its content. */
  fit?: boolean;
  /** Left out on a phone. */
  minor?: boolean;
}

interface TableProps<Row> {
  label: string;
  rows: Row[];
  keyOf: (row: Row) => string | number;
  columns: Column<Row>[];
  actions?: (row: Row) => ReactNode;
  empty?: ReactNode;
}

export function Table<Row>({ label, rows, keyOf, columns, actions, empty }: TableProps<Row>): ReactNode {
  if (rows.length === 0) return empty;
  const classOf = ({ fit, minor }: Column<Row>): string => [fit && 'fit', minor && 'minor'].filter(Boolean).join(' ');
  return (
    <div className="card table-card">
      <table className="table" aria-label={label}>
        <thead>
          <tr>
            {columns.map((column, i) => (
              <th key={i} className={classOf(column)}>
                {column.title}
              </th>
            ))}
            {actions && (
              <th className="fit">
                <span className="sr-only">{t.actions.actions}</span>
              </th>
            )}
          </tr>
        </thead>
        <tbody>
          {rows.map((row) => (
            <tr key={keyOf(row)}>
              {columns.map((column, i) => (
                <td key={i} className={classOf(column)}>
                  {column.cell(row)}
                </td>
              ))}
              {actions && (
                <td className="fit">
                  <div className="row">{actions(row)}</div>
                </td>
              )}
            </tr>
          ))}
        </tbody>
      </table>
    </div>
  );
}

export function Named({ name, note }: { name: ReactNode; note?: ReactNode }): ReactNode {
  return (
    <div className="named">
      <div>{name}</div>
      {note && <div className="muted small clamp">{note}</div>}
    </div>
  );
}

export function Tile({ icon, color }: { icon: string; color?: string }): ReactNode {
  return (
    <span className="tile" style={{ color }}>
      <Icon name={icon} />
    </span>
  );
}

/** An item that is `false` is one that the user is not offered. */
export function RowMenu({ name, items }: { name: string; items: (MenuItem | false)[] }): ReactNode {
  const offered = items.filter((item) => item !== false);
  return offered.length > 0 && <Menu items={offered} trigger={<IconButton icon="mdi:dots-horizontal" label={t.actions.actionsFor(name)} />} />;
}

export const editItem = (run: () => void, label = t.actions.edit): MenuItem => ({ label, icon: 'mdi:pencil-outline', run });
export const deleteItem = (run: () => void): MenuItem => ({ label: t.actions.delete, icon: 'mdi:trash-can-outline', danger: true, run });

/** Says that what is shown could not be read again. */
export function Stale({ error }: { error: Error | null }): ReactNode {
  return error && <Notice tone="warning">{t.states.stale(error.message)}</Notice>;
}

export function More({ pages }: { pages: Pages<unknown> }): ReactNode {
  if (!pages.hasNextPage) return null;
  return (
    <Button className="more" busy={pages.isFetchingNextPage} onClick={() => void pages.fetchNextPage()}>
      {t.actions.showMore}
    </Button>
  );
}

export function Paged<Item>({ pages, children }: { pages: Pages<Item>; children: (items: Item[]) => ReactNode }): ReactNode {
  return (
    <Loaded query={pages}>
      {(items) => (
        <>
          <Stale error={pages.error} />
          {children(items)}
          <More pages={pages} />
        </>
      )}
    </Loaded>
  );
}

export function NoMatch({ clear }: { clear: () => void }): ReactNode {
  return (
    <Empty icon="mdi:magnify" title={t.states.noMatch} hint={t.states.noMatchHint}>
      <Button onClick={clear}>{t.states.clearFilters}</Button>
    </Empty>
  );
}

/** Labels with their values. One with no value is left out. */
export function Facts({ facts }: { facts: [label: string, value: ReactNode][] }): ReactNode {
  return (
    <dl className="facts">
      {facts.map(
        ([label, value]) =>
          !!value && (
            <div key={label}>
              <dt>{label}</dt>
              <dd>{value}</dd>
            </div>
          ),
      )}
    </dl>
  );
}
