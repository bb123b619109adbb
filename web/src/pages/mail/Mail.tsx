import { useQuery } from '@tanstack/react-query';
import { useState, type ReactNode } from 'react';
import { api, type Schema } from '../../api/client';
import { usePages } from '../../api/pages';
import { useMay, useSession } from '../../api/session';
import { Button, Empty, Loaded, Notice, Page, toast } from '../../ui';
import { t } from '../../wording';
import { askToDelete, Facts, FormDialog, Paged, TextField, useDialog, type Closable } from '../parts';
import { RunTable } from '../runs/RunTable';
import { MailDialog } from './MailDialog';

type Setup = Schema<'MailSetup'>;

const words = t.mail;

export default function Mail(): ReactNode {
  const query = useQuery({ queryKey: ['mail'], queryFn: () => api.get('/mail') });
  const [dialog, open] = useDialog();
  const may = useMay();
  const edit = (setup: Setup) => () => open((props) => <MailDialog {...props} setup={setup} />);
  const server = (setup: Setup): ReactNode => (
    <section className="stack" aria-label={words.server}>
      <div className="row wrap">
        <h2 className="grow">{words.server}</h2>
        <Button icon="mdi:send-outline" onClick={() => open((props) => <TestDialog {...props} />)}>
          {words.test}
        </Button>
        <Button onClick={edit(setup)}>{setup.stored ? t.actions.edit : t.models.providers.override}</Button>
        {setup.stored && <Button onClick={() => askToDelete(words.deleteName, words.deleteHint, () => api.delete('/mail'))}>{t.actions.delete}</Button>}
      </div>
      {setup.problem && <Notice tone="warning">{setup.problem}</Notice>}
      <Facts
        facts={[
          [words.host, setup.host],
          [words.port, setup.port],
          [words.security, new Map(Object.entries(words.securities)).get(setup.security)],
          [words.username, setup.username],
          [words.from, setup.from],
          [t.admin.origin, t.models.providers.origins[setup.stored ? 'stored' : 'inherited']],
        ]}
      />
    </section>
  );
  const none = (setup: Setup): ReactNode => (
    <Empty icon="mdi:email-outline" title={words.none} hint={words.noneHint}>
      <Button kind="primary" onClick={edit(setup)}>
        {words.setUp}
      </Button>
    </Empty>
  );
  return (
    <Page title={words.title} hint={words.hint}>
      <Loaded query={query}>{(setup) => (setup.host || setup.problem ? server(setup) : none(setup))}</Loaded>
      {query.data?.host && may('viewRuns') && <Deliveries />}
      {dialog}
    </Page>
  );
}

function TestDialog({ onClose }: Closable): ReactNode {
  const [to, setTo] = useState(useSession((state) => state.session?.user?.email) ?? '');
  const submit = (): Promise<void> => api.post('/mail/test', { body: { to } }).then(() => toast(words.sent(to), 'success'));
  return (
    <FormDialog title={words.test} action={words.send} {...{ submit, onClose }}>
      <TextField label={words.to} type="email" required value={to} onChange={setTo} />
    </FormDialog>
  );
}

/** Each notice is a run of this built-in workflow. */
const errand = '.mail';

function Deliveries(): ReactNode {
  const pages = usePages(['runs', errand], (before: string | undefined) => api.get('/runs', { query: { workflow: errand, unlisted: true, before } }), { every: 5000 });
  return (
    <section className="stack">
      <h2>{words.deliveries}</h2>
      <Paged pages={pages}>{(runs) => <RunTable label={words.deliveries} runs={runs} empty={<p className="muted">{words.noDeliveries}</p>} />}</Paged>
    </section>
  );
}
