import { useState, type ReactNode } from 'react';
import { api, type Schema } from '../../api/client';
import { useCredentials } from '../../api/credentials';
import { TextOrFile, type Source } from '../../form/TextOrFile';
import { Button, Notice, toast } from '../../ui';
import { t } from '../../wording';
import { Checks, FormDialog, SearchBox, SelectField, TextField, useForm, type Bound, type Closable } from '../parts';

export type Api = Schema<'ImportedAPI'>;
type Offer = Schema<'APIOffer'> & { text: string };

const words = t.apis;

interface Props extends Closable {
  /** The one that is to be updated. */
  target?: Api;
  all: Api[];
}

/** Asks for a document, and then for what to take of it. */
export function ImportDialog({ target, all, onClose }: Props): ReactNode {
  const [source, setSource] = useState<Source>({ text: '' });
  const [offer, setOffer] = useState<Offer>();
  if (offer) return <ChoiceDialog {...{ target, all, offer, onClose }} />;
  const submit = async (): Promise<void> => setOffer({ ...(await api.post('/apis/read', { body: source })), text: source.text });
  return (
    <FormDialog size="wide" title={target ? words.againFor(target.label) : words.add} description={words.documentHint} action={words.next} disabled={!source.text.trim()} staysOpen {...{ submit, onClose }}>
      <TextOrFile label={words.document} accept=".json,.yaml,.yml" source={source} onChange={setSource} />
    </FormDialog>
  );
}

/** With no offer, it changes what is stored. */
export function ChoiceDialog({ target, all, offer, onClose }: Props & { offer?: Offer }): ReactNode {
  const earlier = target ?? all.find(({ id }) => id === offer?.id);
  const operations = (offer ?? earlier)?.operations ?? [];
  const credentials = useCredentials().data?.items ?? [];
  const [form, bind] = useForm({
    id: earlier?.id ?? offer?.id ?? '',
    label: earlier?.label ?? offer?.title ?? '',
    baseUrl: earlier?.base_url ?? '',
    credential: earlier?.credential ?? '',
    chosen: operations.map(({ id }) => id).filter((id) => !earlier?.chosen || earlier.operations.some((kept) => kept.id === id)),
  });
  const replaced = all.find(({ id }) => id === form.id);
  const lost = replaced?.operations.filter(({ id }) => !form.chosen.includes(id)).map(({ id, node_type = id }) => node_type) ?? [];
  const hasServer = operations.every(({ server }) => server);
  const submit = async (): Promise<void> => {
    const taken = form.chosen.length < operations.length ? { operations: form.chosen } : { all_operations: Boolean(offer) };
    const saved = await api.put('/apis/{id}', { path: { id: form.id }, body: { text: offer?.text, label: form.label, base_url: form.baseUrl, credential: form.credential, ...taken } });
    toast(words.saved(saved.label, saved.operations.length));
  };
  return (
    <FormDialog size="wide" title={offer ? words.choose : t.admin.editNamed(earlier?.label ?? '')} action={offer ? t.actions.import : t.actions.save} disabled={form.chosen.length === 0} {...{ submit, onClose }}>
      <div className="api-pair">
        <TextField label={t.admin.name} required maxLength={100} {...bind('label')} />
        <TextField label={t.admin.id} hint={replaced && !target ? words.replaces(replaced.label) : words.idHint(form.id)} required disabled={Boolean(target)} {...bind('id')} />
        <TextField label={words.baseUrl} hint={hasServer ? words.baseUrlHint : words.baseUrlNeeded(offer?.servers[0])} placeholder={operations[0]?.server} required={!hasServer && Boolean(offer)} {...bind('baseUrl')} />
        <SelectField label={words.credential} hint={words.credentialHint} options={[['', words.noCredential], ...credentials.map(({ name }) => [name, name] as const)]} {...bind('credential')} />
      </div>
      <Chooser operations={operations} {...bind('chosen')} />
      {offer && offer.skipped.length > 0 && <Skipped skipped={offer.skipped} />}
      {lost.length > 0 && (
        <Notice tone="warning">
          <span className="clamp">{words.lost(lost)}</span>
        </Notice>
      )}
    </FormDialog>
  );
}

function Chooser({ operations, value, onChange }: Bound<string[]> & { operations: Api['operations'] }): ReactNode {
  const [filter, setFilter] = useState('');
  const shown = operations
    .map(({ id, summary, method, path }) => ({ id, label: summary || id, hint: `${method} ${path}` }))
    .filter(({ id, label, hint }) => `${id} ${label} ${hint}`.toLowerCase().includes(filter.trim().toLowerCase()));
  const shownIds = new Set(shown.map(({ id }) => id));
  const others = value.filter((id) => !shownIds.has(id));
  return (
    <>
      <div className="row wrap">
        <SearchBox label={words.filter} value={filter} onChange={setFilter} />
        <Button small onClick={() => onChange([...others, ...shownIds])}>
          {words.all}
        </Button>
        <Button small onClick={() => onChange(others)}>
          {words.nothing}
        </Button>
        <span className="muted small" role="status">
          {words.chosen(value.length, operations.length)}
        </span>
      </div>
      <div className="card api-operations">
        <Checks label={words.operations} hideLabel hint={shown.length === 0 ? t.states.noMatch : undefined} options={shown} {...{ value, onChange }} />
      </div>
    </>
  );
}

function Skipped({ skipped }: Pick<Offer, 'skipped'>): ReactNode {
  return (
    <details className="api-skipped" open={skipped.length <= 3}>
      <summary>{words.skipped(skipped.length)}</summary>
      <ul className="small">
        {skipped.map(({ method, path, reason }) => (
          <li key={method + path}>
            <code>{`${method} ${path}`}</code>: {reason}
          </li>
        ))}
      </ul>
    </details>
  );
}
