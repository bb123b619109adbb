import type { ReactNode } from 'react';
import { api, type Schema } from '../../api/client';
import { Control } from '../../form/Control';
import { asObject, at, entriesOf, withPath, type JsonObject } from '../../json';
import { t } from '../../wording';
import { Check, FormDialog, SelectField, Table, TextField, useForm, type Bound, type Closable } from '../parts';
import { Look } from './Look';

type NodeType = Schema<'NodeType'>;

const words = t.admin.nodeTypes;

interface NodeTypeDialogProps extends Closable {
  type?: NodeType;
  processors: Schema<'Processor'>[];
  categories: Schema<'Category'>[];
}

export function NodeTypeDialog({ type, processors, categories, onClose }: NodeTypeDialogProps): ReactNode {
  const blank = { id: '', label: '', description: '', category: '', icon: '', color: '', enabled: true, executor_plugin: '' };
  const [values, bind] = useForm({ ...blank, ...type, parameters: asObject(type?.parameters), outputs: asObject(type?.outputs) });
  const processor = processors.find(({ id }) => id === values.executor_plugin);
  // The policy has a dialog and a permission of its own, and a save without it keeps it.
  const body = { ...values, confirmation: undefined } as unknown as NodeType;
  const submit = (): Promise<unknown> => (type ? api.put('/catalog/node-types/{id}', { path: { id: type.id }, body }) : api.post('/catalog/node-types', { body }));
  const pick = (id: string): void => {
    const suggested = processors.find((other) => other.id === id)?.suggested;
    bind('executor_plugin').onChange(id);
    for (const key of ['parameters', 'outputs'] as const) bind(key).onChange(asObject(suggested?.[key]));
    for (const key of ['category', 'icon'] as const) bind(key).onChange(String(suggested?.[key] ?? ''));
  };
  return (
    <FormDialog size="wide" title={type ? t.admin.editNamed(type.label) : words.new} action={type ? t.actions.save : t.actions.create} disabled={!values.executor_plugin} {...{ submit, onClose }}>
      <TextField label={t.admin.name} required {...bind('label')} />
      {!type && <TextField label={t.admin.id} hint={t.admin.catalog.idHint} required {...bind('id')} />}
      {!type && <SelectField label={words.processor} hint={words.processorHint} options={[['', t.form.unset], ...processors.map(({ id }) => [id, id] as const)]} value={values.executor_plugin} onChange={pick} />}
      <TextField label={t.admin.description} {...bind('description')} />
      <SelectField label={words.category} options={[['', t.form.unset], ...categories.map(({ id, label }) => [id, label] as const)]} {...bind('category')} />
      <Look icon={bind('icon')} color={bind('color')} />
      <Check label={t.admin.catalog.offered} {...bind('enabled')} />
      <Rows title={words.parameters} flags={['configurable', 'connectable', 'exposed_by_default', 'required']} schema={processor?.parameters} {...bind('parameters')} />
      <Rows title={words.outputs} flags={['exposed', 'exposed_by_default']} {...bind('outputs')} />
    </FormDialog>
  );
}

type Flag = keyof typeof words.flags;

/** A type's parameters or outputs. With their `schema`, each has a default too. */
function Rows({ title, flags, schema, value, onChange }: Bound<JsonObject> & { title: string; flags: Flag[]; schema?: JsonObject }): ReactNode {
  const isPort = (name: string): boolean => (at(value, name, 'connectable') ?? at(value, name, 'exposed')) === true;
  const set = (name: string, flag: Flag, isOn: boolean): void => {
    const next = withPath(value, [name, flag], isOn);
    onChange(!isOn && (flag === 'connectable' || flag === 'exposed') ? withPath(next, [name, 'exposed_by_default'], false) : next);
  };
  const flagColumns = flags.map((flag) => ({
    title: words.flags[flag],
    fit: true,
    cell: (name: string) => (
      <input type="checkbox" aria-label={words.cell(name, words.flags[flag])} disabled={flag === 'exposed_by_default' && !isPort(name)} checked={at(value, name, flag) === true} onChange={(event) => set(name, flag, event.target.checked)} />
    ),
  }));
  const defaultOf = (name: string): ReactNode => (
    <Control id={`default-${name}`} label={words.cell(name, words.default)} path={[name, 'default']} schema={asObject(at(schema, 'properties', name))} value={at(value, name, 'default')} onChange={(next) => onChange(withPath(value, [name, 'default'], next))} />
  );
  const columns = [{ title, cell: (name: string) => <code>{name}</code> }, ...flagColumns, ...(schema ? [{ title: words.default, cell: defaultOf }] : [])];
  return <Table label={title} rows={entriesOf(value).map(([name]) => name)} keyOf={(name) => name} columns={columns} />;
}
