import { useEffect, useRef, type ReactNode } from 'react';
import { useCredentials } from '../../api/credentials';
import { useMay } from '../../api/session';
import { Field, type FieldProblem } from '../../form/Field';
import { titleOf } from '../../form/schema';
import { asText, at, type JsonObject } from '../../json';
import { configOf, type DocNode } from '../../model/document';
import { setSetting } from '../../model/edits';
import { CredentialDialog } from '../../pages/credentials/CredentialDialog';
import { toast } from '../../ui';
import { t } from '../../wording';
import { hostOf } from '../state/curl';
import { useEditor, type OpenDialog } from '../state/store';

const words = t.credentials.picker;
/** No credential's name has a space. */
const create = ' new';

export interface PickerProps {
  node: DocNode;
  name: string;
  schema: JsonObject;
  problems: FieldProblem[];
  onChange: (value: string | undefined) => void;
}

export function CredentialPicker({ node, name, schema, problems, onChange }: PickerProps): ReactNode {
  const [editor, stored, mayCreate] = [useEditor(), useCredentials().data?.items, useMay()('secrets')];
  const value = asText(at(configOf(node), name) ?? schema.default);
  const choices = new Map([['', words.none], ...(stored ?? []).map((each) => [each.name, each.ready ? each.name : words.unconnected(each.name)] as const)]);
  if (!choices.has(value)) choices.set(value, stored ? words.unknown(value) : value);
  if (mayCreate) choices.set(create, words.create);
  const choose = (chosen: string): void => {
    if (chosen === create) editor.open({ kind: 'credential', node: node.id, setting: name, draft: { hosts: hostOf(configOf(node)) } });
    else onChange(chosen || (schema.default ? '' : undefined));
  };
  return (
    <Field label={titleOf(name, schema)} description={asText(schema.description)} problems={problems}>
      {({ id, describedBy, invalid }) => (
        <select id={id} className="input" aria-describedby={describedBy} aria-invalid={invalid} value={value} onChange={({ target }) => choose(target.value)}>
          {[...choices].map(([option, label]) => (
            <option key={option} value={option}>
              {label}
            </option>
          ))}
        </select>
      )}
    </Field>
  );
}

/** Makes a credential for a node. If it was to take a pasted secret and is not made, the author is told. */
export function NewCredential({ node, setting, draft, part }: Extract<OpenDialog, { kind: 'credential' }>): ReactNode {
  const [editor, mayCreate, isSaved] = [useEditor(), useMay()('secrets'), useRef(false)];
  const onSaved = (name: string): void => {
    isSaved.current = true;
    editor.edit((doc) => setSetting(editor.catalog, doc, node, setting, name));
  };
  const onClose = (): void => {
    if (part && !isSaved.current) toast(t.curl.secretLeftOut(part), 'warning');
    editor.close();
  };
  useEffect(() => {
    if (!mayCreate) onClose();
  });
  return mayCreate && <CredentialDialog reason={part && t.curl.signsIn(part)} {...{ draft, onSaved, onClose }} />;
}
