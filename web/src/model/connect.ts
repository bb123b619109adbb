import { asList, asText, at } from '../json';
import { can, hasSetting, lanesFit, portLists, typeOf, type Catalog } from './catalog';
import { configOf, edgesAt, endOf, findNode, freeName, handleOf, opposite, reachable, sameEnd, sides, updateNode, withMember } from './document';
import type { Doc, DocEdge, End, Side } from './document';
import { carriesValue, portAt, portsOf, setExposed, settingOf, type Port } from './ports';

export type Refusal = 'self' | 'twice' | 'lanes' | 'noValue' | 'cycle';

/** Says why an output may not be joined to an input, or gives `undefined` if it may. */
export function refusalOf(catalog: Catalog, doc: Doc, from: End, to: End): Refusal | undefined {
  const [output, input] = [portAt(catalog, doc, 'outputs', from), portAt(catalog, doc, 'inputs', to)];
  const target = findNode(doc, to.node);
  if (from.node === to.node) return 'self';
  if (edgesAt(doc, 'inputs', to).some((edge) => sameEnd(endOf(edge, 'outputs'), from))) return 'twice';
  if (output.lane === 'trigger' && carriesValue(input) && !can(target && typeOf(catalog, target), 'joins_inputs')) return 'noValue';
  if (!lanesFit(catalog, output.lane, input.lane)) return 'lanes';
  if (to.port !== 'loop_back' && input.lane !== 'tool' && reachable(doc, to.node, 'outputs').includes(from.node)) return 'cycle';
  return undefined;
}

/** Orders a wire's two ends as output and input, given the side of the first. */
export const inOrder = (side: Side, end: End, other: End): [End, End] => (side === 'outputs' ? [end, other] : [other, end]);

export function edgeBetween(from: End, to: End, others: DocEdge[]): DocEdge {
  const name = `${from.node}.${from.port}->${to.node}.${to.port}`;
  const id = freeName((n) => (n === 1 ? name : `${name}#${n}`), others.map((edge) => edge.id));
  return { id, source: from.node, target: to.node, sourceHandle: handleOf(from, 'outputs'), targetHandle: handleOf(to, 'inputs') };
}

/** Adds an edge, and shows its ports, since a hidden one cannot be wired (R7). */
export function connect(catalog: Catalog, doc: Doc, from: End, to: End): Doc {
  const shown = setExposed(catalog, setExposed(catalog, doc, 'outputs', from, true), 'inputs', to, true);
  return { ...shown, edges: [...doc.edges, edgeBetween(from, to, doc.edges)] };
}

/** Higher is better. A hidden port is never chosen, but for the one that closes a loop and the one that offers a tool. */
function suitability(wire: Port, port: Port, isTaken: boolean): number {
  if (port.id === 'loop_back') return 1;
  if (port.id === 'error' || (!port.exposed && port.lane !== 'tool')) return 0;
  if (!carriesValue(port)) return carriesValue(wire) ? 2 : port.origin === 'branch' ? 7 : 6;
  return !carriesValue(wire) || isTaken ? 3 : port.lane === wire.lane ? 6 : 5;
}

/** The port of a node that best takes a wire from `end`, which is on `side` of its own node. */
export function bestPort(catalog: Catalog, doc: Doc, side: Side, end: End, id: string): Port | undefined {
  const [node, wire, far] = [findNode(doc, id), portAt(catalog, doc, side, end), opposite(side)];
  const closesLoop = side === 'outputs' && reachable(doc, id, 'outputs').includes(end.node);
  const ranked = (node ? portsOf(catalog, node, far) : [])
    .filter((port) => (port.id !== 'loop_back' || closesLoop) && !refusalOf(catalog, doc, ...inOrder(side, end, { node: id, port: port.id })))
    .map((port) => ({ port, score: suitability(wire, port, far === 'inputs' && edgesAt(doc, far, { node: id, port: port.id }).length > 0) }));
  return ranked.filter(({ score }) => score > 0).sort((a, b) => b.score - a.score)[0]?.port;
}

/**
 * Leads a wire to a node as a whole. A value for a node that takes its own inputs, and has
 * no typed one free, gets an input named after it. Gives `undefined` if nothing fits.
 */
export function attach(catalog: Catalog, doc: Doc, side: Side, end: End, id: string): { doc: Doc; port: Port } | undefined {
  const [node, wire, best] = [findNode(doc, id), portAt(catalog, doc, side, end), bestPort(catalog, doc, side, end, id)];
  if (!node || !best) return undefined;
  const isFree = carriesValue(best) && (best.origin === 'added' || best.lane !== 'mixed') && edgesAt(doc, 'inputs', { node: id, port: best.id }).length === 0;
  if (side === 'inputs' || isFree || best.id === 'loop_back' || !carriesValue(wire) || !hasSetting(typeOf(catalog, node), portLists.inputs)) {
    return { doc: connect(catalog, doc, ...inOrder(side, end, { node: id, port: best.id })), port: best };
  }
  const taken = [...sides.flatMap((each) => portsOf(catalog, node, each).map((port) => port.id)), ...Object.keys(at(typeOf(catalog, node)?.configSchema, 'properties') ?? {})];
  const stem = wire.id === 'error' ? 'problem' : wire.id.replace(/\W/g, '_').replace(/^(?![a-z])/i, 'input');
  const name = freeName((n) => (n === 1 ? stem : `${stem}${n}`), taken);
  const list = [...asList(settingOf(catalog, node, portLists.inputs)), { name, label: '', dataType: 'mixed' }];
  const widened = updateNode(doc, id, () => withMember(node, ['data', 'config', portLists.inputs], list));
  const to = { node: id, port: name };
  return { doc: connect(catalog, widened, end, to), port: portAt(catalog, widened, 'inputs', to) };
}

export function removeEdges(doc: Doc, isGone: (edge: DocEdge) => boolean): Doc {
  return doc.edges.some(isGone) ? { ...doc, edges: doc.edges.filter((edge) => !isGone(edge)) } : doc;
}

/** Puts a node between an edge's ends. Gives `undefined` unless it fits both. */
export function splice(catalog: Catalog, doc: Doc, edge: DocEdge, id: string): Doc | undefined {
  const entered = attach(catalog, removeEdges(doc, (other) => other.id === edge.id), 'outputs', endOf(edge, 'outputs'), id);
  const target = endOf(edge, 'inputs');
  const node = entered && findNode(entered.doc, id);
  if (!entered || !node) return undefined;
  // A loop collects what comes back, so it wants a value where there is one.
  const value = target.port === 'loop_back' && portsOf(catalog, node, 'outputs').find((port) => port.exposed && carriesValue(port) && port.id !== 'error');
  if (value) return connect(catalog, entered.doc, { node: id, port: value.id }, target);
  const left = attach(catalog, entered.doc, 'inputs', target, id);
  if (left || !hasSetting(typeOf(catalog, node), portLists.outputs)) return left?.doc;
  const outputs = [...asList(configOf(node)[portLists.outputs]), { name: 'result', label: '', dataType: 'mixed', value: asText(entered.port.id) }];
  const widened = updateNode(entered.doc, id, () => withMember(node, ['data', 'config', portLists.outputs], outputs));
  return attach(catalog, widened, 'inputs', target, id)?.doc;
}
