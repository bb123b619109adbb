import type { ReactNode } from 'react';
import { Link } from 'wouter';
import { api, type Schema } from '../../api/client';
import { useUserNames, useWorkflowNames } from '../../api/names';
import { byOffset, usePages } from '../../api/pages';
import { useMay } from '../../api/session';
import { links } from '../../app/links';
import { stringify } from '../../json';
import { Ago, Button, Dialog, Empty, JsonView, Page, toastError } from '../../ui';
import { formatAgo, t } from '../../wording';
import { askToDelete, deleteItem, editItem, Named, NoMatch, Paged, RowMenu, SearchBox, SelectField, Table, useDialog, useFilters } from '../parts';
import { MemoryDialog, scopeLabel } from './MemoryDialog';

type Summary = Schema<'MemorySummary'>;

const words = t.memory;
const placeOf = ({ scope, scope_id, key }: Summary): Pick<Summary, 'scope' | 'scope_id' | 'key'> => ({ scope, scope_id, key });

function Whose({ scope, scope_id }: Summary): ReactNode {
  const [may, workflows, users] = [useMay(), useWorkflowNames(), useUserNames()];
  const short = scope_id.slice(-8);
  if (scope === 'workflow') return workflows.has(scope_id) ? <Link href={links.editor(scope_id)}>{workflows.get(scope_id)}</Link> : scope_id;
  if (scope === 'session' && may('viewSessions')) return <Link href={links.session(scope_id)}>{short}</Link>;
  if ((scope === 'pipeline' || scope === 'execution') && may('viewRuns')) return <Link href={links.run(scope_id)}>{short}</Link>;
  return (scope === 'user' && users.get(scope_id)) || scope_id;
}

export default function Memory(): ReactNode {
  const mayEdit = useMay()('editMemory');
  const [dialog, open] = useDialog();
  const { filter, key, clear } = useFilters();
  const [search, scope] = [filter('search'), filter('scope')];
  const read = byOffset((offset) => api.get('/memory', { query: { offset, scope: scope.value, search: search.value.trim() } }));
  const pages = usePages(['memory', key], read, { every: 5000, isSearch: true });

  // The list has only the start of each value.
  const withValue = (row: Summary, use: (entry: Schema<'MemoryEntry'>) => void): void => void api.get('/memory/entry', { query: placeOf(row) }).then(use, toastError);
  const edit = (entry?: Schema<'MemoryEntry'>): void => open((props) => <MemoryDialog {...props} entry={entry} />);
  const show = (entry: Schema<'MemoryEntry'>): void =>
    open((props) => (
      <Dialog {...props} size="medium" title={entry.key} description={`${scopeLabel(entry.scope)} · ${t.files.size(entry.size)}`} actions={mayEdit && <Button onClick={() => edit(entry)}>{t.actions.edit}</Button>}>
        <JsonView label={words.value} value={entry.value} />
      </Dialog>
    ));
  const menu = (row: Summary): ReactNode => (
    <RowMenu name={row.key} items={[editItem(() => withValue(row, edit)), deleteItem(() => askToDelete(row.key, words.consequence, () => api.delete('/memory/entry', { query: placeOf(row) })))]} />
  );
  const keyCell = (row: Summary): ReactNode => (
    <Named
      name={
        <button type="button" className="mono" onClick={() => withValue(row, show)}>
          {row.key}
        </button>
      }
      note={row.expires_at && words.expiresAt(formatAgo(row.expires_at))}
    />
  );
  return (
    <Page title={words.title} hint={words.hint} actions={mayEdit && <Button kind="primary" icon="mdi:plus" onClick={() => edit()}>{words.new}</Button>}>
      <div className="filters">
        <SearchBox label={words.search} {...search} />
        <SelectField label={words.scope} options={[['', words.anyScope], ...Object.entries(words.scopes)]} {...scope} />
      </div>
      <Paged pages={pages}>
        {(rows) => (
          <Table
            label={words.title}
            rows={rows}
            keyOf={(row) => stringify(placeOf(row))}
            empty={key ? <NoMatch clear={clear} /> : <Empty icon="mdi:database-outline" title={words.none} hint={words.noneHint} />}
            columns={[
              { title: words.key, cell: keyCell },
              { title: words.scope, cell: (row) => <Named name={scopeLabel(row.scope)} note={row.scope_id && <Whose {...row} />} /> },
              { title: words.value, minor: true, cell: ({ preview }) => <code className="clamp">{preview}</code> },
              { title: words.changed, fit: true, minor: true, cell: ({ changed_at }) => <Ago moment={changed_at} /> },
            ]}
            actions={mayEdit ? menu : undefined}
          />
        )}
      </Paged>
      {dialog}
    </Page>
  );
}
