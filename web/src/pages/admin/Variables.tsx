import { useQuery } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import { api, type Schema } from '../../api/client';
import { Ago } from '../../ui';
import { t } from '../../wording';
import { FormDialog, Named, refuseTaken, TextField, useForm, type Closable } from '../parts';
import { TaggedValues } from './TaggedValues';

type Variable = Schema<'Variable'>;

const words = t.admin.variables;

export default function Variables(): ReactNode {
  const query = useQuery({ queryKey: ['variables'], queryFn: () => api.get('/variables') });
  return (
    <TaggedValues
      {...{ words, query }}
      icon="mdi:variable"
      root="vars"
      form={(props, variable) => <VariableDialog {...props} variable={variable} />}
      remove={(name) => api.delete('/variables/{name}', { path: { name } })}
      columns={[
        { title: t.admin.name, cell: ({ name }) => <Named name={name} /> },
        { title: t.admin.value, cell: ({ value }) => <code className="clamp">{value}</code> },
        { title: t.admin.changed, fit: true, minor: true, cell: ({ changed_at }) => <Ago moment={changed_at} /> },
      ]}
    />
  );
}

function VariableDialog({ variable, onClose }: Closable & { variable?: Variable }): ReactNode {
  const [{ name, value }, bind] = useForm({ name: variable?.name ?? '', value: variable?.value ?? '' });
  const submit = async (): Promise<Variable> => {
    if (!variable) refuseTaken(name, (await api.get('/variables')).items.map((other) => other.name));
    return api.put('/variables/{name}', { path: { name }, body: { value } });
  };
  return (
    <FormDialog title={variable ? t.admin.editNamed(name) : words.new} action={variable ? t.actions.save : t.actions.create} {...{ submit, onClose }}>
      {!variable && <TextField label={t.admin.name} hint={words.nameHint} required {...bind('name')} />}
      <TextField label={t.admin.value} rows={3} {...bind('value')} />
    </FormDialog>
  );
}
