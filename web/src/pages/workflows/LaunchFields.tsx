import type { ReactNode } from 'react';
import { SchemaForm } from '../../form/SchemaForm';
import { asObject, asText, objectOf, type JsonObject } from '../../json';
import type { Catalog } from '../../model/catalog';
import { titleOf, type Doc } from '../../model/document';
import { inputsSchema, nodesThatCan, type Given } from '../../model/launch';
import { t } from '../../wording';

const words = t.editor.test;

/** Asks for all that a run of a workflow can be given. */
export function LaunchFields({ catalog, doc, given, onChange }: { catalog: Catalog; doc: Doc; given: Given; onChange: (given: Given) => void }): ReactNode {
  const triggers = nodesThatCan(catalog, doc, 'is_trigger');
  const others = objectOf([
    ['message', nodesThatCan(catalog, doc, 'takes_chat_message').length > 0 ? { type: 'string', format: 'multiline', title: words.message } : undefined],
    ['trigger', triggers.length > 1 ? { title: words.trigger, oneOf: triggers.map((node) => ({ const: node.id, title: titleOf(node) })) } : undefined],
    ['event', triggers.length > 0 ? { type: 'object', title: words.event, description: words.eventHint } : undefined],
  ]);
  const setOthers = ({ message, trigger, event }: JsonObject): void =>
    onChange({ inputs: given.inputs, message: asText(message) || undefined, trigger: asText(trigger) || undefined, event: event === undefined ? undefined : asObject(event) });
  return (
    <>
      <SchemaForm schema={inputsSchema(catalog, doc)} value={given.inputs} onChange={(inputs) => onChange({ ...given, inputs })} />
      <SchemaForm schema={{ properties: others }} value={{ ...given }} onChange={setOthers} />
    </>
  );
}
