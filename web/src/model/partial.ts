// The documents that "run up to here" and "run this node" test.
import { asObject, asText, at, objectOf, type Json, type JsonObject } from '../json';
import type { Catalog } from './catalog';
import { excerpt } from './clipboard';
import { bindingOf, endOf, findNode, freeName, interfaceOf, kindOf, reachable, withBinding, withInterface, withMember, type Doc } from './document';
import { carriesValue, portAt } from './ports';
import { labelsPath, mapTags, nodeNamed } from './references';
import type { Samples } from './samples';

export interface Trial {
  doc: Doc;
  inputs: JsonObject;
}

const declaredOf = (entries: JsonObject[], inputs: JsonObject): JsonObject => objectOf(entries.map(({ id }) => [asText(id), at(inputs, asText(id))]));

/** Keeps some nodes. An input is kept if its node is, or if a tag reads it. */
function narrowed(catalog: Catalog, doc: Doc, ids: Set<string>, inputs: JsonObject): Trial {
  const unlabelled = at(doc, ...labelsPath) ? withMember(doc, labelsPath, undefined) : doc; // They may read any node.
  const part = { ...unlabelled, ...excerpt(doc, ids) };
  const read = new Set<string | undefined>();
  mapTags(catalog, part, (tag) => void (tag.root === 'inputs' && read.add(tag.path[0])));
  const kept = interfaceOf(doc, 'inputs').flatMap((entry) =>
    ids.has(bindingOf(entry).node) ? [entry] : read.has(asText(entry.id)) ? [withBinding(entry, { node: '', port: '' })] : [],
  );
  const outputs = interfaceOf(doc, 'outputs').filter((entry) => ids.has(bindingOf(entry).node));
  return {
    doc: withInterface(withInterface(part, 'inputs', kept), 'outputs', outputs),
    inputs: declaredOf(kept, inputs),
  };
}

export function whole(doc: Doc, inputs: JsonObject): Trial {
  return { doc, inputs: declaredOf(interfaceOf(doc, 'inputs'), inputs) };
}

/** A node with all that it needs, whole loops and tools included, and nothing that comes after it. */
export function upTo(catalog: Catalog, doc: Doc, id: string, inputs: JsonObject): Trial {
  const later = new Set(reachable(doc, id, 'outputs'));
  const ids = new Set([id]);
  for (const needed of ids) for (const edge of doc.edges) if (edge.target === needed && !later.has(edge.source)) ids.add(edge.source);
  return narrowed(catalog, doc, ids, inputs);
}

/** A node by itself, with what its edges and tags would bring as inputs. Gives `undefined` if some of that is not known. */
export function alone(catalog: Catalog, doc: Doc, id: string, samples: Samples): Trial | undefined {
  const incoming = doc.edges.filter((edge) => edge.target === id);
  const tools = incoming.filter((edge) => kindOf(edge) === 'tool').map((edge) => edge.source);
  const entries = interfaceOf(doc, 'inputs');
  const given: [string, Json | undefined][] = [];
  const supply = (value: Json | undefined, port = ''): string => {
    const name = freeName((n) => `sample_${n}`, entries.map((entry) => asText(entry.id)));
    entries.push(withBinding({ id: name }, { node: port && id, port }));
    given.push([name, value]);
    return name;
  };

  const wired = incoming.filter((edge) => carriesValue(portAt(catalog, doc, 'inputs', endOf(edge, 'inputs'))));
  for (const port of new Set(wired.map((edge) => endOf(edge, 'inputs').port))) {
    const values = wired.filter((edge) => endOf(edge, 'inputs').port === port).map((edge) => at(samples.outputs.get(edge.source), endOf(edge, 'outputs').port));
    supply(values.findLast((value) => value !== undefined), port);
  }
  const retagged = mapTags(catalog, doc, (tag, reader) => {
    if (tag.node === undefined || reader.id !== id) return undefined;
    const outputs = samples.outputs.get(nodeNamed(doc, id, tag.node)?.id ?? '');
    return { root: 'inputs', path: [supply(outputs && (at(outputs, ...tag.path) ?? null))] };
  });
  if (!findNode(doc, id) || given.some(([, value]) => value === undefined)) return undefined;
  const inputs = objectOf([...Object.entries(asObject(samples.inputs)), ...given]);
  return narrowed(catalog, withInterface(retagged, 'inputs', entries), new Set([id, ...tools]), inputs);
}
