import { useState, type ReactNode } from 'react';
import { Field } from '../../form/Field';
import { JsonControl } from '../../form/scalars';
import { typeOf } from '../../form/schema';
import { SchemaForm } from '../../form/SchemaForm';
import { asObject, asText, entriesOf, objectOf, withKey, type JsonObject } from '../../json';
import { Button, IconButton } from '../../ui';
import { t } from '../../wording';
import { Check, SelectField, TextField, type Bound } from '../parts';
import { asLines, keyFor, kindOf, labelOf, linesOf, newField, optionsOf, withFields, withKind, withOptions, type FormField, type Kind } from './fields';

const words = t.forms.builder;

/** Keeps the text as it was typed, with its empty last line. */
export function LinesField({ value, onChange, ...labelled }: { label: string; hint: string } & Bound<string>): ReactNode {
  const [typed, setTyped] = useState(value);
  const change = (text: string): void => {
    setTyped(text);
    onChange(text);
  };
  return <TextField {...labelled} rows={3} value={linesOf(typed).join('\n') === value ? typed : value} onChange={change} />;
}

function detailsOf(schema: JsonObject): JsonObject {
  const shape = objectOf(entriesOf(schema).filter(([keyword]) => ['type', 'enum', 'items', 'format'].includes(keyword)));
  const bounds = ['number', 'integer'].includes(typeOf(schema)) ? (['minimum', 'maximum'] as const) : ['text', 'multiline'].includes(kindOf(schema)) ? (['maxLength'] as const) : [];
  const detail = (name: keyof typeof words.details, of: JsonObject): [string, JsonObject] => [name, { ...of, title: words.details[name] }];
  return { properties: objectOf([detail('description', { type: 'string' }), detail('default', shape), ...bounds.map((name) => detail(name, { type: 'number' }))]) };
}

function FieldCard({ value: field, onChange, name, children }: Bound<FormField> & { name: string; children: ReactNode }): ReactNode {
  const { schema } = field;
  const kind = kindOf(schema);
  const reshape = (next: JsonObject): void => onChange({ ...field, schema: next });
  const relabel = (title: string): void => onChange({ ...field, key: field.followsLabel ? keyFor(title) : field.key, schema: withKey(schema, 'title', title) });
  return (
    <li>
      <fieldset className="card form-field" aria-label={name}>
        <div className="form-field-main">
          <TextField label={words.label} placeholder={labelOf(field)} value={asText(schema.title)} onChange={relabel} />
          <SelectField label={words.kind} options={Object.entries(words.kinds)} value={kind} onChange={(chosen) => reshape(withKind(schema, chosen as Kind))} />
          <div className="row">{children}</div>
        </div>
        {(kind === 'choice' || kind === 'choices') && (
          <LinesField label={words.options} hint={words.optionsHint} value={asLines(optionsOf(schema))} onChange={(text) => reshape(withOptions(schema, linesOf(text)))} />
        )}
        {kind === 'other' && (
          <Field label={words.kinds.other}>{(control) => <JsonControl {...control} label={words.kinds.other} schema={{}} path={[]} value={schema} onChange={(next) => reshape(asObject(next))} />}</Field>
        )}
        <div className="row wrap form-field-flags">
          <Check label={words.required} value={field.required} onChange={(required) => onChange({ ...field, required })} />
          <Check label={words.internal} value={schema.readOnly === true} onChange={(isOn) => reshape(withKey(schema, 'readOnly', isOn || undefined))} />
          {schema.readOnly === true && <span className="muted small">{words.internalHint}</span>}
        </div>
        <details>
          <summary>
            {words.more} <code className="muted">{field.key}</code>
          </summary>
          <div className="fields">
            <TextField label={words.key} hint={field.followsLabel ? undefined : words.keyHint} value={field.key} onChange={(key) => onChange({ ...field, key, followsLabel: false })} />
            <SchemaForm schema={detailsOf(schema)} value={schema} onChange={reshape} />
          </div>
        </details>
      </fieldset>
    </li>
  );
}

function Preview({ fields }: { fields: FormField[] }): ReactNode {
  const [tried, setTried] = useState<JsonObject>({});
  return (
    <section className="card form-preview stack" aria-label={words.preview}>
      <h2 className="muted small">{words.preview}</h2>
      <SchemaForm schema={withFields({}, fields.filter(({ key, schema }) => key && schema.readOnly !== true))} value={tried} onChange={setTried} />
    </section>
  );
}

export function Builder({ value: fields, onChange }: Bound<FormField[]>): ReactNode {
  const move = (field: FormField, to: number): void => onChange(fields.filter((other) => other !== field).toSpliced(to, 0, field));
  return (
    <div className="form-builder">
      <div className="stack">
        <ul className="stack">
          {fields.map((field, i) => {
            const name = labelOf(field) || words.numbered(i + 1);
            return (
              <FieldCard key={field.id} name={name} value={field} onChange={(next) => onChange(fields.with(i, next))}>
                <IconButton icon="mdi:arrow-up" label={t.form.moveUp(name)} disabled={i === 0} onClick={() => move(field, i - 1)} />
                <IconButton icon="mdi:arrow-down" label={words.moveDown(name)} disabled={i === fields.length - 1} onClick={() => move(field, i + 1)} />
                <IconButton icon="mdi:close" label={t.form.remove(name)} onClick={() => onChange(fields.toSpliced(i, 1))} />
              </FieldCard>
            );
          })}
        </ul>
        <Button icon="mdi:plus" className="more" onClick={() => onChange([...fields, newField('')])}>
          {words.add}
        </Button>
      </div>
      <Preview fields={fields} />
    </div>
  );
}
