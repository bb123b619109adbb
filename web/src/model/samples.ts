// What a node's fields can read, from pins and from the last run. It feeds completion and previews.
import { asList, asObject, asText, at, entriesOf, isObject, objectOf, withPath, type Json, type JsonObject } from '../json';
import { settingSchema, typeOf, type Catalog } from './catalog';
import { bindingOf, edgesAt, endOf, findNode, interfaceOf, reachable, sameEnd, type Doc, type DocNode } from './document';
import { carriesValue, listedPorts, portsOf, settingOf } from './ports';
import { engineOf, nodeNamed, tagRootFor } from './references';
import { pathsFrom, tagsIn } from './syntax';

export interface Samples {
  /** By node id. */
  outputs: ReadonlyMap<string, JsonObject>;
  /** By declared name. */
  inputs: JsonObject;
}

/** What reaches a port: from an edge, from an input of the workflow, or else from its setting. */
function sampleAt(catalog: Catalog, doc: Doc, samples: Samples, node: DocNode, port: string): Json | undefined {
  const end = { node: node.id, port };
  const wired = edgesAt(doc, 'inputs', end).map((edge) => at(samples.outputs.get(edge.source), endOf(edge, 'outputs').port));
  const given = interfaceOf(doc, 'inputs').flatMap((entry) => (sameEnd(bindingOf(entry), end) ? [at(samples.inputs, asText(entry.id))] : []));
  return [settingOf(catalog, node, port), ...given, ...wired].findLast((value) => value !== undefined);
}

/**
 * The data of a setting's expressions: the node's added inputs, laid over the port that "x-over" names.
 * With "[]" at its end, that gives a list, whose first row is `item`.
 */
export function expressionData(catalog: Catalog, doc: Doc, samples: Samples, node: DocNode, setting: string): Json {
  const over = asText(settingSchema(typeOf(catalog, node), setting)['x-over']);
  const [port = '', ...path] = over.replace('[]', '').split('.');
  const given = port ? at(sampleAt(catalog, doc, samples, node, port), ...path) : undefined;
  const added = listedPorts(catalog, node).inputs.map(({ name }) => [name, sampleAt(catalog, doc, samples, node, name) ?? null] as const);
  if (over.endsWith('[]')) return objectOf([...added, ['item', asList(given)[0] ?? null], ['index', 0]]);
  return given !== undefined && !isObject(given) && added.length === 0 ? given : objectOf([...entriesOf(given), ...added]);
}

const runFacts = ['id', 'workflow_id', 'workflow_name', 'started_at', 'node_id', 'job_id'];

/** What the flow tags of a setting can read, by their root as it is written. A port with no sample is null. */
export function tagData(catalog: Catalog, doc: Doc, samples: Samples, node: DocNode, setting: string): JsonObject {
  const upstream = reachable(doc, node.id, 'inputs').flatMap((id) => findNode(doc, id) ?? []);
  const outputsOf = (source: DocNode): JsonObject =>
    objectOf(
      portsOf(catalog, source, 'outputs')
        .filter((port) => port.exposed && carriesValue(port))
        .map(({ id }) => [id, at(samples.outputs.get(source.id), id) ?? null]),
    );
  const inputs = interfaceOf(doc, 'inputs').map(({ id }) => [asText(id), at(samples.inputs, asText(id)) ?? null] as const);
  const facts = asObject({ workflow_id: doc.id, workflow_name: doc.name, node_id: node.id });
  const lists = portsOf(catalog, node, 'inputs').filter((port) => port.lane === 'array');
  const rows = lists.find((port) => setting.startsWith(port.id)) ?? lists[0];
  const hasRows = settingSchema(typeOf(catalog, node), setting)['x-flow-tags'] === 'item';
  return objectOf([
    ...(hasRows ? [['item', asList(rows && sampleAt(catalog, doc, samples, node, rows.id))[0] ?? null] as const] : []),
    ...upstream.map((source) => [tagRootFor(doc, node.id, source), outputsOf(source)] as const),
    ['inputs', objectOf(inputs)],
    ['run', objectOf(runFacts.map((name) => [name, facts[name] ?? `(${name})`]))],
  ]);
}

/** A value with null in place of what neither the paths lead through nor the text names. */
function narrowed(value: Json, paths: string[][], text: string): Json {
  if (paths.some((path) => path.length === 0)) return value;
  const through = (key: string): string[][] => paths.flatMap(([first, ...rest]) => (first === key ? [rest] : []));
  if (isObject(value)) return objectOf(entriesOf(value).map(([key, member]) => [key, through(key).length > 0 ? narrowed(member, through(key), text) : text.includes(key) ? member : null]));
  if (!Array.isArray(value) || !paths.every(([first = '']) => /^(0|[1-9]\d*)$/.test(first))) return value;
  return value.slice(0, Math.max(-1, ...paths.map(([first]) => Number(first))) + 1).map((item, i) => (through(String(i)).length > 0 ? narrowed(item, through(String(i)), text) : null));
}

/** As much of the samples as a text reads, in the form that the server's preview takes (H30). */
export function previewData(catalog: Catalog, doc: Doc, samples: Samples, node: DocNode, setting: string, text: string): Json {
  const engine = engineOf(catalog, node, setting);
  if (engine) {
    const data = expressionData(catalog, doc, samples, node, setting);
    const readsAll = !isObject(data) || engine === 'jsonpath' || text.includes('_context');
    return readsAll ? data : objectOf(entriesOf(data).map(([name, value]) => [name, text.includes(name) ? narrowed(value, pathsFrom(text, name), text) : null]));
  }
  const roots = tagData(catalog, doc, samples, node, setting);
  // Longer paths go first, so that a shorter one replaces them with the whole.
  const tags = tagsIn(text).sort((a, b) => b.path.length - a.path.length);
  return tags.reduce((data, { root, node: name, path }) => {
    const source = name === undefined ? undefined : nodeNamed(doc, node.id, name);
    const value = at(roots, source ? tagRootFor(doc, node.id, source) : root, ...path);
    return value === undefined ? data : withPath(data, [...(name === undefined ? [root] : ['node', name]), ...path], value);
  }, {});
}
