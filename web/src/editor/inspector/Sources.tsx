// The settings that say which form and which entry a node works on.
import { useState, type ReactNode } from 'react';
import { useForms } from '../../api/forms';
import { Field, type FieldProblem } from '../../form/Field';
import { titleOf } from '../../form/schema';
import { asText, at, entriesOf, type Json, type JsonObject } from '../../json';
import { configOf, nameIn, type Doc, type DocNode } from '../../model/document';
import { nodesThatCan } from '../../model/launch';
import { Icon } from '../../ui';
import { t } from '../../wording';
import { useCatalog, useDoc } from '../state/store';

const words = t.forms.editor;
const [fromInput, other] = ['$input', ' other'];

export const isSource = (schema: JsonObject): boolean => schema.format === 'form_source' || schema.format === 'entry_source';

const runSetting = (doc: Doc, name: string): Json | undefined => at(doc, 'metadata', 'orchestrator_settings', name);

/** The stored forms, and those that the workflow declares, by id. */
export function useKnownForms(): Map<string, { name: string; fields: string[] }> {
  const namesIn = (fields: Json | undefined): string[] => entriesOf(fields).map(([name]) => name);
  const stored = (useForms().data ?? []).map(({ id, name, schema }) => [id, { name: name ?? id, fields: namesIn(schema.properties) }] as const);
  const declared = entriesOf(runSetting(useDoc(), 'forms')).map(
    ([id, form]) => [id, { name: asText(at(form, 'name')) || id, fields: namesIn(at(form, 'fields') ?? at(form, 'schema', 'properties')) }] as const,
  );
  return new Map([...declared, ...stored]);
}

interface SourceProps {
  node: DocNode;
  name: string;
  schema: JsonObject;
  problems: FieldProblem[];
  aside: ReactNode;
  onChange: (value: string | undefined) => void;
  /** The box for anything that the list does not offer. */
  children: ReactNode;
}

export function SourceSetting({ node, name, schema, problems, aside, onChange, children }: SourceProps): ReactNode {
  const [catalog, doc, forms] = [useCatalog(), useDoc(), useKnownForms()];
  const [isTyped, setTyped] = useState(false);
  const others = (capability: string): [id: string, name: string][] => nodesThatCan(catalog, doc, capability).flatMap(({ id }) => (id === node.id ? [] : [[id, nameIn(doc, id)]]));
  const choices = new Map<string, string>(
    schema.format === 'form_source'
      ? [[fromInput, words.formInput], ...[...forms].map(([id, form]) => [id, form.name] as const)]
      : [
          [fromInput, words.entryInput],
          ...others('provides_entry').map(([id, label]) => [id, words.ofNode(label)] as const),
          ...others('provides_collection').flatMap(([id, label]) => [[`${id}@items:first`, words.first(label)] as const, [`${id}@items:last`, words.last(label)] as const]),
        ],
  );
  const value = at(configOf(node), name) ?? fromInput;
  if (isTyped || typeof value !== 'string' || !choices.has(value)) return children;
  return (
    <Field label={titleOf(name, schema)} {...{ problems, aside }}>
      {({ id, describedBy, invalid }) => (
        <select id={id} className="input" aria-describedby={describedBy} aria-invalid={invalid} value={value} onChange={({ target }) => (target.value === other ? setTyped(true) : onChange(target.value))}>
          {[...choices, [other, words.other]].map(([option, label]) => (
            <option key={option} value={option}>
              {label}
            </option>
          ))}
        </select>
      )}
    </Field>
  );
}

/** Names the fields of the node's form, where the workflow leaves no doubt which that is. */
export function FormFields({ node }: { node: DocNode }): ReactNode {
  const [doc, forms] = [useDoc(), useKnownForms()];
  const named = (of: DocNode): string => asText(configOf(of).form_source);
  const candidates = new Set([asText(runSetting(doc, 'form')), ...entriesOf(runSetting(doc, 'forms')).map(([id]) => id), ...doc.nodes.map(named)].filter((id) => forms.has(id)));
  const form = forms.get(named(node)) ?? (candidates.size === 1 ? forms.get([...candidates].join()) : undefined);
  if (!form) return null;
  return (
    <p className="tip-line muted small">
      <Icon name="mdi:form-select" size={15} />
      <span>
        {words.fields(form.name)} <code>{form.fields.join(', ')}</code>
      </span>
    </p>
  );
}
