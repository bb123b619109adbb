// FlowDrop's document. Every edit copies what it changes and keeps the rest, known or not (H35).
import { asList, asNumber, asObject, asText, at, withPath, type Json, type JsonObject } from '../json';

export type Point = { x: number; y: number };
export type Side = 'inputs' | 'outputs';
export type DocNode = JsonObject & { id: string; position: Point };
export type DocEdge = JsonObject & { id: string; source: string; target: string; sourceHandle: string; targetHandle: string };
export type Doc = JsonObject & { id: string; name: string; nodes: DocNode[]; edges: DocEdge[] };

/** One port of one node. */
export interface End {
  node: string;
  port: string;
}

export const sides = ['inputs', 'outputs'] as const;
export const opposite = (side: Side): Side => (side === 'inputs' ? 'outputs' : 'inputs');

/** Gives the first free name of `make(1)`, `make(2)` and so on. */
export function freeName(make: (n: number) => string, taken: Iterable<string>): string {
  const used = new Set(taken);
  let n = 1;
  while (used.has(make(n))) n++;
  return make(n);
}

function withOwnIds(items: Json[], stem: string): (JsonObject & { id: string })[] {
  const all = items.map((item) => asText(at(item, 'id')));
  const seen = new Set(['']);
  return items.map((item, i) => {
    const id = seen.has(all[i] ?? '') ? freeName((n) => `${all[i] || stem}.${n}`, [...all, ...seen]) : (all[i] ?? '');
    seen.add(id);
    return { ...asObject(item), id };
  });
}

/** Makes a draft drawable, however invalid: each node and edge gets an id of its own. */
export function readDoc(value: unknown): Doc {
  const stored = asObject(value);
  const nodes = withOwnIds(asList(stored.nodes), 'node').map((node) => ({
    ...node,
    position: { x: asNumber(at(node, 'position', 'x')) ?? 0, y: asNumber(at(node, 'position', 'y')) ?? 0 },
  }));
  const edges = withOwnIds(asList(stored.edges), 'edge').map((edge) => ({
    ...edge,
    source: asText(edge.source),
    target: asText(edge.target),
    sourceHandle: asText(edge.sourceHandle),
    targetHandle: asText(edge.targetHandle),
  }));
  return { ...stored, id: asText(stored.id), name: asText(stored.name), nodes, edges };
}

export const typeIdOf = (node: DocNode): string => asText(at(node, 'data', 'metadata', 'node_type_id') ?? at(node, 'data', 'metadata', 'id'));
export const configOf = (node: DocNode): JsonObject => asObject(at(node, 'data', 'config'));
export const labelOf = (node: DocNode): string => asText(at(node, 'data', 'label'));
export const titleOf = (node: DocNode): string => asText(configOf(node).instanceTitle) || labelOf(node) || node.id;
export const findNode = (doc: Doc, id: string): DocNode | undefined => doc.nodes.find((node) => node.id === id);

export function nameIn(doc: Doc, id: string): string {
  const node = findNode(doc, id);
  return node ? titleOf(node) : id;
}

export function withMember<T extends Doc | DocNode | DocEdge>(holder: T, path: string[], value: Json | undefined): T {
  return withPath(holder, path, value) as T;
}

export function updateNode(doc: Doc, id: string, change: (node: DocNode) => DocNode): Doc {
  return { ...doc, nodes: doc.nodes.map((node) => (node.id === id ? change(node) : node)) };
}

const markers = { inputs: '-input-', outputs: '-output-' };

export const handleOf = ({ node, port }: End, side: Side): string => node + markers[side] + port;

/** Cuts at the first marker (EDGE-1), but not at one inside the node's own id. */
export function endOf(edge: DocEdge, side: Side): End {
  const [node, handle] = side === 'inputs' ? [edge.target, edge.targetHandle] : [edge.source, edge.sourceHandle];
  const marker = markers[side];
  const cut = handle.startsWith(node + marker) ? node.length : handle.indexOf(marker);
  return { node, port: cut < 0 ? '' : handle.slice(cut + marker.length) };
}

export function withEnd(edge: DocEdge, side: Side, end: End): DocEdge {
  const handle = handleOf(end, side);
  return side === 'inputs' ? { ...edge, target: end.node, targetHandle: handle } : { ...edge, source: end.node, sourceHandle: handle };
}

export const sameEnd = (a: End, b: End): boolean => a.node === b.node && a.port === b.port;

export const edgesAt = (doc: Doc, side: Side, end: End): DocEdge[] => doc.edges.filter((edge) => sameEnd(endOf(edge, side), end));

export type EdgeKind = 'data' | 'trigger' | 'error' | 'loop' | 'tool';

const declarable = ['data', 'trigger', 'error', 'loopback', 'tool_availability', 'agent_result'];

/** An edge's kind follows from its ports (EDGE-3 to EDGE-6). */
export function kindOf(edge: DocEdge): EdgeKind {
  const declared = asText(at(edge, 'data', 'edgeType'));
  const input = endOf(edge, 'inputs').port;
  if (declared === 'tool_availability' || declared === 'agent_result' || (input === 'tool' && !declarable.includes(declared))) return 'tool';
  if (input === 'loop_back') return 'loop';
  if (endOf(edge, 'outputs').port === 'error') return 'error';
  return input === 'trigger' ? 'trigger' : 'data';
}

/** The nodes that forward edges lead to from a node's outputs, or from to its inputs, nearest first. */
export function reachable(doc: Doc, id: string, side: Side): string[] {
  const next = new Map<string, string[]>();
  for (const edge of doc.edges.filter((edge) => !['loop', 'tool'].includes(kindOf(edge)))) {
    const [from, to] = side === 'outputs' ? [edge.source, edge.target] : [edge.target, edge.source];
    next.set(from, [...(next.get(from) ?? []), to]);
  }
  const found = new Set([id]);
  for (const node of found) next.get(node)?.forEach((other) => found.add(other));
  return [...found].slice(1);
}

export const interfaceOf = (doc: Doc, side: Side): JsonObject[] => asList(at(doc, 'interface', side)).map(asObject);

export const withInterface = (doc: Doc, side: Side, entries: JsonObject[]): Doc => withMember(doc, ['interface', side], entries);

/** An input that only flow tags read has a binding with no node. */
export const bindingOf = (entry: JsonObject): End => ({
  node: asText(at(entry, 'bindings', '0', 'nodeId')),
  port: asText(at(entry, 'bindings', '0', 'portId')),
});

export function withBinding(entry: JsonObject, { node, port }: End): JsonObject {
  return { ...entry, bindings: [{ ...asObject(at(entry, 'bindings', '0')), nodeId: node, portId: port }] };
}
