import { useState, type ReactNode } from 'react';
import { orEmpty, type ControlProps } from '../../form/context';
import { Control } from '../../form/Control';
import { blankOf, isRequired, propertiesOf } from '../../form/schema';
import { SchemaForm } from '../../form/SchemaForm';
import { asList, asObject, asText, at, objectOf, withKey, type JsonObject } from '../../json';
import { portLists } from '../../model/catalog';
import { freeName } from '../../model/document';
import { Button, IconButton } from '../../ui';
import { t } from '../../wording';

const words = t.editor.portList;

/** A node's own ports or branches: a name, the value where one counts, and the rest on request. */
export function PortList({ id, label, schema, path, value, onChange }: ControlProps): ReactNode {
  const [unfolded, setUnfolded] = useState<number>();
  const [added, setAdded] = useState<number>();
  const entries = asList(value ?? schema.default).map(asObject);
  const entrySchema = asObject(schema.items);
  const list = path[0] === portLists.branches ? 'branches' : path[0] === portLists.inputs ? 'inputs' : 'outputs';
  const hasValue = list === 'branches' || schema['x-engine'] !== undefined;
  const rest = propertiesOf(entrySchema).flatMap(([name]) => (['name', 'value'].includes(name) ? [] : [name]));

  // An emptied box unsets its member, and a required one must stay.
  const required = objectOf(propertiesOf(entrySchema).flatMap(([name, property]) => (isRequired(entrySchema, name) ? [[name, blankOf(property)] as const] : [])));
  const put = (i: number, entry: JsonObject): void => onChange(entries.toSpliced(i, 1, { ...required, ...entry }));
  const add = (): void => {
    setAdded(entries.length);
    put(entries.length, { name: freeName(words.newName[list], entries.map((entry) => asText(entry.name))) });
  };
  return (
    <div id={id} role="group" aria-label={label} className="stack tight">
      {entries.map((entry, i) => {
        const item = t.form.item(label, i + 1);
        return (
          <div key={i} className={hasValue || unfolded === i ? 'port-entry boxed' : 'port-entry'}>
            <div className="tools">
              <input
                className="input"
                aria-label={t.form.keyOf(item)}
                autoComplete="off"
                autoFocus={added === i}
                placeholder={t.form.key}
                value={asText(entry.name)}
                onFocus={(event) => added === i && event.target.select()}
                onBlur={() => setAdded(undefined)}
                onChange={(event) => put(i, withKey(entry, 'name', event.target.value))}
              />
              {rest.length > 0 && <IconButton small icon="mdi:tune-variant" label={words.more(item)} aria-expanded={unfolded === i} onClick={() => setUnfolded(unfolded === i ? undefined : i)} />}
              {list === 'branches' && <IconButton small icon="mdi:arrow-up" label={t.form.moveUp(item)} disabled={i === 0} onClick={() => onChange(entries.toSpliced(i, 1).toSpliced(i - 1, 0, entry))} />}
              <IconButton small icon="mdi:close" label={t.form.remove(item)} onClick={() => onChange(entries.toSpliced(i, 1))} />
            </div>
            {hasValue && (
              <Control
                id={`${id}-${i}`}
                label={t.form.valueOf(item)}
                schema={schema['x-engine'] ? { type: 'string', placeholder: words.expression[list === 'branches' ? list : 'outputs'] } : asObject(at(entrySchema, 'properties', 'value'))}
                path={[...path, String(i), 'value']}
                value={entry.value}
                onChange={(next) => put(i, withKey(entry, 'value', orEmpty(next)))}
              />
            )}
            {unfolded === i && (
              <div className="nested">
                <SchemaForm schema={{ ...entrySchema, required: [] }} only={rest} path={['', String(i)]} value={entry} onChange={(next) => put(i, next)} />
              </div>
            )}
          </div>
        );
      })}
      <Button small icon="mdi:plus" className="add" aria-label={t.form.addTo(label)} onClick={add}>
        {t.form.add}
      </Button>
    </div>
  );
}
