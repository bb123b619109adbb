import { useQueries } from '@tanstack/react-query';
import { useId, type ReactNode } from 'react';
import { api, type Schema } from '../../api/client';
import { useMay } from '../../api/session';
import { Button } from '../../ui';
import { t } from '../../wording';
import { Facts, FormDialog, TextField, useDialog, useForm, type Closable } from '../parts';
import { modelsQuery } from './offered';

type ProviderList = Schema<'ProviderList'>;

const words = t.models.defaults;
const purposes = ['chat', 'embedding', 'moderation', 'rerank'] as const;

export function DefaultModels({ list }: { list: ProviderList }): ReactNode {
  const mayChange = useMay()('providers');
  const [dialog, open] = useDialog();
  const shown = (model: string): ReactNode => (model ? <code>{model}</code> : <span className="muted">{words.unset}</span>);
  return (
    <section className="card stack padded" aria-label={words.title}>
      <div className="row wrap">
        <div className="grow">
          <h2>{words.title}</h2>
          <p className="muted small">{words.hint}</p>
        </div>
        {mayChange && <Button onClick={() => open((props) => <DefaultsDialog {...props} list={list} />)}>{words.change}</Button>}
      </div>
      <Facts facts={purposes.map((purpose) => [words.purposes[purpose], shown(list.defaults[purpose] || list.inherited[purpose])])} />
      {dialog}
    </section>
  );
}

function DefaultsDialog({ list, onClose }: Closable & { list: ProviderList }): ReactNode {
  const [body, bind] = useForm(list.defaults);
  const suggestions = useId();
  // They are only suggestions, so a provider that cannot list its models adds none.
  const offered = useQueries({ queries: list.items.map(({ name }) => modelsQuery(name)) }).flatMap(({ data }) => data ?? []);
  return (
    <FormDialog title={words.title} action={t.actions.save} submit={() => api.patch('/default-models', { body })} onClose={onClose}>
      {purposes.map((purpose) => {
        const inherited = list.inherited[purpose];
        return <TextField key={purpose} label={words.purposes[purpose]} hint={inherited && words.inherited(inherited)} placeholder={inherited || words.example} list={suggestions} {...bind(purpose)} />;
      })}
      <datalist id={suggestions}>
        {offered.map((model) => (
          <option key={model} value={model} />
        ))}
      </datalist>
    </FormDialog>
  );
}
