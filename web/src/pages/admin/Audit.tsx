import type { ReactNode } from 'react';
import { api, type Schema } from '../../api/client';
import { useUserNames } from '../../api/names';
import { usePages } from '../../api/pages';
import { entriesOf } from '../../json';
import { Button, Dialog, Empty, JsonView, Page } from '../../ui';
import { formatDate, t } from '../../wording';
import { Facts, NoMatch, Paged, SelectField, Table, TextField, useDialog, useFilters } from '../parts';

type Entry = Schema<'AuditEntry'>;

const words = t.admin.audit;

export default function Audit(): ReactNode {
  const { filter, key, clear } = useFilters();
  const [actor, action, target] = [filter('actor'), filter('action'), filter('target')];
  const query = { actor: actor.value, action: action.value.trim(), target: target.value.trim() };
  const pages = usePages(['audit', key], (before: number | undefined) => api.get('/audit', { query: { ...query, before } }), { isSearch: true });
  const names = useUserNames();
  const [dialog, open] = useDialog();
  const show = (entry: Entry): void =>
    open((props) => (
      <Dialog {...props} size="medium" title={entry.action} description={formatDate(entry.at)}>
        <Facts facts={[[words.actor, entry.actor], [words.target, entry.target]]} />
        <JsonView label={words.details} value={entry.detail} />
      </Dialog>
    ));
  const narrowing = (to: () => void, text: string): ReactNode => (
    <button type="button" className="mono" title={words.narrow} onClick={to}>
      {text}
    </button>
  );
  return (
    <Page title={words.title} hint={words.hint}>
      <div className="filters">
        <SelectField label={words.actor} options={[['', words.anybody], ...names]} {...actor} />
        <TextField label={words.action} placeholder={words.actionExample} {...action} />
        <TextField label={words.target} placeholder={words.targetExample} {...target} />
      </div>
      <Paged pages={pages}>
        {(entries) => (
          <Table
            label={words.title}
            rows={entries}
            keyOf={({ id }) => id}
            empty={key ? <NoMatch clear={clear} /> : <Empty icon="mdi:history" title={words.none} hint={words.noneHint} />}
            columns={[
              { title: words.when, fit: true, cell: ({ at }) => formatDate(at) },
              { title: words.actor, cell: (entry) => entry.actor },
              { title: words.action, cell: (entry) => narrowing(() => action.onChange(entry.action), entry.action) },
              { title: words.target, cell: (entry) => entry.target && narrowing(() => target.onChange(entry.target), (entry.action.match(/^(user|session)\./) && names.get(entry.target)) || entry.target) },
            ]}
            actions={(entry) =>
              entriesOf(entry.detail).length > 0 && (
                <Button small kind="quiet" onClick={() => show(entry)}>
                  {words.details}
                </Button>
              )
            }
          />
        )}
      </Paged>
      {dialog}
    </Page>
  );
}
