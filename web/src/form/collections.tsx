import { useState, type ReactNode } from 'react';
import { asList, asObject, entriesOf, objectOf, withKey, type Json } from '../json';
import { Button, IconButton } from '../ui';
import { t } from '../wording';
import { orEmpty, type ControlProps } from './context';
import { Control } from './Control';
import { blankOf, typeOf } from './schema';
import { SchemaForm } from './SchemaForm';

function AddButton({ list, onClick }: { list: string; onClick: () => void }): ReactNode {
  return (
    <Button small icon="mdi:plus" className="add" aria-label={t.form.addTo(list)} onClick={onClick}>
      {t.form.add}
    </Button>
  );
}

export function ObjectControl({ id, label, schema, path, value, onChange }: ControlProps): ReactNode {
  return (
    <div id={id} role="group" aria-label={label} className="nested">
      <SchemaForm schema={schema} path={path} value={asObject(value)} onChange={onChange} />
    </div>
  );
}

export function ListControl({ id, label, schema, path, value, onChange }: ControlProps): ReactNode {
  const items = asList(value ?? schema.default);
  const itemSchema = asObject(schema.items);
  return (
    <div id={id} role="group" aria-label={label} className="stack tight">
      {items.map((item, i) => {
        const name = t.form.item(label, i + 1);
        return (
          <div key={i} className={typeOf(itemSchema) === 'object' ? 'list-item boxed' : 'list-item'}>
            <div className="grow">
              <Control id={`${id}-${i}`} label={name} schema={itemSchema} path={[...path, String(i)]} value={item} onChange={(next) => onChange(items.with(i, orEmpty(next)))} />
            </div>
            <div className="list-tools">
              <IconButton small icon="mdi:close" label={t.form.remove(name)} onClick={() => onChange(items.toSpliced(i, 1))} />
              {i > 0 && <IconButton small icon="mdi:arrow-up" label={t.form.moveUp(name)} onClick={() => onChange(items.toSpliced(i, 1).toSpliced(i - 1, 0, item))} />}
            </div>
          </div>
        );
      })}
      <AddButton list={label} onClick={() => onChange([...items, blankOf(itemSchema)])} />
    </div>
  );
}

/** Rows of a name and a value, for an object whose keys the schema leaves open. */
export function MapControl({ id, label, schema, path, value, onChange }: ControlProps): ReactNode {
  const rows = entriesOf(value ?? schema.default);
  const put = (i: number, key: string, item: Json): void => onChange(objectOf(rows.with(i, [key, item])));
  return (
    <div id={id} role="group" aria-label={label} className="stack tight">
      {rows.map(([key, item], i) => {
        const name = t.form.item(label, i + 1);
        const isTaken = (typed: string): boolean => rows.some(([other], j) => other === typed && j !== i);
        return (
          <div key={i} className="map-row">
            <KeyInput label={t.form.keyOf(name)} value={key} isTaken={isTaken} onChange={(typed) => put(i, typed, item)} />
            <Control id={`${id}-${i}`} label={t.form.valueOf(name)} schema={asObject(schema.additionalProperties)} path={[...path, key]} value={item} onChange={(next) => put(i, key, orEmpty(next))} />
            <IconButton small icon="mdi:close" label={t.form.remove(name)} onClick={() => onChange(objectOf(rows.toSpliced(i, 1)))} />
          </div>
        );
      })}
      {!rows.some(([key]) => key === '') && <AddButton list={label} onClick={() => onChange(withKey(objectOf(rows), '', ''))} />}
    </div>
  );
}

function KeyInput({ label, value, isTaken, onChange }: { label: string; value: string; isTaken: (key: string) => boolean; onChange: (key: string) => void }): ReactNode {
  const [clash, setClash] = useState<string>();
  return (
    <div className="stack tight">
      <input
        className="input"
        aria-label={label}
        aria-invalid={clash !== undefined}
        placeholder={t.form.key}
        value={clash ?? value}
        onBlur={() => setClash(undefined)}
        onChange={({ target }) => {
          setClash(isTaken(target.value) ? target.value : undefined);
          if (!isTaken(target.value)) onChange(target.value);
        }}
      />
      {clash && (
        <p className="field-problem" data-tone="danger">
          {t.form.keyTaken}
        </p>
      )}
    </div>
  );
}
