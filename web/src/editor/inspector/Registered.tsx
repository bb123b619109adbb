import type { ReactNode } from 'react';
import { useCodingAgents, useRepositories } from '../../api/workshop';
import { Field } from '../../form/Field';
import { titleOf } from '../../form/schema';
import { asText, at, type JsonObject } from '../../json';
import { configOf, type DocNode } from '../../model/document';
import { t } from '../../wording';
import type { PickerProps } from './Credential';

const words = t.coding;

/** Whether a setting names a repository or a coding agent, and not by a flow tag. */
export const isRegistered = (node: DocNode, name: string, { format }: JsonObject): boolean => (format === 'repository' || format === 'agent') && !asText(at(configOf(node), name)).includes('{{');

export function RegisteredPicker({ node, name, schema, problems, onChange }: PickerProps): ReactNode {
  const [repositories, agents] = [useRepositories(schema.format === 'repository'), useCodingAgents(schema.format === 'agent')];
  const names = (schema.format === 'agent' ? agents : repositories).data?.items.map((item) => item.name);
  const value = asText(at(configOf(node), name));
  return (
    <Field label={titleOf(name, schema)} description={names?.length === 0 ? words.noneRegistered : asText(schema.description)} problems={problems}>
      {({ id, describedBy, invalid }) => (
        <select id={id} className="input" aria-describedby={describedBy} aria-invalid={invalid} value={value} onChange={({ target }) => onChange(target.value || undefined)}>
          <option value="">{words.choose}</option>
          {value && !names?.includes(value) && <option value={value}>{names ? words.unknown(value) : value}</option>}
          {names?.map((each) => <option key={each}>{each}</option>)}
        </select>
      )}
    </Field>
  );
}
