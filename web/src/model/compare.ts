import { at, entriesOf, isObject, objectOf, same, type Json, type JsonObject } from '../json';
import { configOf, labelOf, readDoc, typeIdOf, type Doc, type DocEdge, type DocNode } from './document';

export type Change = 'added' | 'removed' | 'changed';

export interface Difference {
  name: string;
  before?: Json;
  after?: Json;
}

export interface Comparison {
  /** The later document, with what it lost put back, so that all can be drawn. */
  union: Doc;
  nodes: Map<string, { change: Change; differences: Difference[] }>;
  edges: Map<string, Change>;
  workflow: Difference[];
}

const keysOf = (...objects: unknown[]): string[] => [...new Set(objects.flatMap((object) => entriesOf(object).map(([key]) => key)))];

function differences(before: JsonObject, after: JsonObject): Difference[] {
  return keysOf(after, before)
    .map((name) => ({ name, before: at(before, name), after: at(after, name) }))
    .filter((difference) => !same(difference.before, difference.after));
}

/** It is compared apart from the settings, one of which may be called "label" too. */
const identityOf = (node: DocNode): JsonObject => ({ label: labelOf(node), node_type_id: typeIdOf(node) });
const filled = (value: Json | undefined): Json | undefined => (same(value, []) || value === '' ? undefined : value);
const headOf = (doc: Doc): JsonObject => ({
  name: doc.name,
  description: filled(doc.description),
  inputs: filled(at(doc, 'interface', 'inputs')),
  outputs: filled(at(doc, 'interface', 'outputs')),
  settings: at(doc, 'metadata', 'orchestrator_settings'),
  confirmation: at(doc, 'metadata', 'requiresConfirmation'),
});
const wireOf = (edge: DocEdge): string => [edge.source, edge.sourceHandle, edge.target, edge.targetHandle].join('\n');

/** What differs in meaning. Positions do not count. */
export function compare(before: Doc, after: Doc): Comparison {
  const nodes: Comparison['nodes'] = new Map();
  const earlier = new Map(before.nodes.map((node) => [node.id, node]));
  for (const node of after.nodes) {
    const old = earlier.get(node.id);
    const found = old ? [configOf, identityOf].flatMap((partOf) => differences(partOf(old), partOf(node))) : [];
    if (!old || found.length > 0) nodes.set(node.id, { change: old ? 'changed' : 'added', differences: found });
    earlier.delete(node.id);
  }
  for (const id of earlier.keys()) nodes.set(id, { change: 'removed', differences: [] });

  const only = (edges: DocEdge[], others: DocEdge[]): DocEdge[] => {
    const wires = new Set(others.map(wireOf));
    return edges.filter((edge) => !wires.has(wireOf(edge)));
  };
  const lost = only(before.edges, after.edges).map((edge) => ({ ...edge, id: `removed:${edge.id}` }));
  const edges = new Map<string, Change>([...only(after.edges, before.edges).map(({ id }) => [id, 'added'] as const), ...lost.map(({ id }) => [id, 'removed'] as const)]);
  const union = { ...after, nodes: [...after.nodes, ...earlier.values()], edges: [...after.edges, ...lost] };
  return { union, nodes, edges, workflow: differences(headOf(before), headOf(after)) };
}

export const isAlike = ({ nodes, edges, workflow }: Comparison): boolean => nodes.size + edges.size + workflow.length === 0;

type Maybe = Json | undefined;

/** A list whose items each have an id of their own, as an object by those ids. */
function byId(list: Maybe): JsonObject | undefined {
  const entries = Array.isArray(list) ? list.map((item) => [at(item, 'id'), item] as const) : undefined;
  if (!entries?.every((entry): entry is [string, Json] => typeof entry[0] === 'string')) return undefined;
  return new Set(entries.map(([id]) => id)).size === entries.length ? objectOf(entries) : undefined;
}

/** Joins two edits of one document (H29). Where both changed one thing, `mine` wins and the path is a clash. */
export function merge(base: Doc, mine: Doc, theirs: Doc): { doc: Doc; clashes: string[][] } {
  const clashes: string[][] = [];
  const members = (path: string[], old: Maybe, a: Maybe, b: Maybe): JsonObject =>
    objectOf(keysOf(b, a).map((key) => [key, join([...path, key], at(old, key), at(a, key), at(b, key))] as const).filter(([, value]) => value !== undefined));
  const join = (path: string[], old: Maybe, a: Maybe, b: Maybe): Maybe => {
    if (same(a, old)) return b;
    if (same(b, old) || same(a, b) || (path[0] === 'nodes' && path[2] === 'position')) return a;
    // Two nodes that were only given the same id are not versions of each other.
    if (isObject(a) && isObject(b) && (old !== undefined || path.length !== 2 || path[0] !== 'nodes')) return members(path, old, a, b);
    if (byId(a) && byId(b)) return entriesOf(members(path, byId(old), byId(a), byId(b))).map(([, item]) => item);
    clashes.push(path);
    return a;
  };
  const doc = readDoc(join([], base, mine, theirs));
  const ids = new Set(doc.nodes.map(({ id }) => id));
  const isWhole = (edge: DocEdge): boolean => ids.has(edge.source) && ids.has(edge.target);
  clashes.push(...doc.edges.filter((edge) => !isWhole(edge)).map(({ id }) => ['edges', id]));
  return { doc: { ...doc, edges: doc.edges.filter(isWhole) }, clashes };
}
