// What a test of a workflow has to be given.
import { asList, asText, at, entriesOf, objectOf, type JsonObject } from '../json';
import { can, settingSchema, typeOf, type Catalog } from './catalog';
import { bindingOf, findNode, interfaceOf, type Doc, type DocNode } from './document';
import { portAt } from './ports';

/** What a run starts from. */
export interface Given {
  inputs: JsonObject;
  message?: string;
  trigger?: string;
  event?: JsonObject;
}

const laneTypes = new Map(Object.entries({ string: 'string', number: 'number', boolean: 'boolean', array: 'array', messages: 'array', json: 'object' }));
const shapeKeywords = ['type', 'enum', 'format', 'items', 'properties', 'additionalProperties'];

function fieldOf(catalog: Catalog, doc: Doc, entry: JsonObject): JsonObject {
  const end = bindingOf(entry);
  const [node, port] = [findNode(doc, end.node), portAt(catalog, doc, 'inputs', end)];
  const declared = entriesOf(settingSchema(node && typeOf(catalog, node), end.port)).filter(([keyword]) => shapeKeywords.includes(keyword));
  return objectOf([
    ['type', laneTypes.get(port.lane)],
    ...declared,
    ['x-upload', port.lane === 'file' || undefined],
    ['title', asText(entry.name) || undefined],
    ['description', asText(entry.description) || undefined],
    ['examples', asList(entry.examples)],
    ['required', entry.required === true],
  ]);
}

/** The workflow's inputs, as the JSON Schema of a form. */
export function inputsSchema(catalog: Catalog, doc: Doc): JsonObject {
  return { type: 'object', properties: objectOf(interfaceOf(doc, 'inputs').map((entry) => [asText(entry.id), fieldOf(catalog, doc, entry)])) };
}

export const nodesThatCan = (catalog: Catalog, doc: Doc, capability: string): DocNode[] => doc.nodes.filter((node) => can(typeOf(catalog, node), capability));

/** Whether there is anything to ask for, besides the inputs that are `given`. */
export function hasLaunchForm(catalog: Catalog, doc: Doc, given: JsonObject = {}): boolean {
  const isOpen = (entry: JsonObject): boolean => at(given, asText(entry.id)) === undefined;
  return interfaceOf(doc, 'inputs').some(isOpen) || ['takes_chat_message', 'is_trigger'].some((capability) => nodesThatCan(catalog, doc, capability).length > 0);
}
