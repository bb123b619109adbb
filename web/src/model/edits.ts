// Each edit takes a document and gives another.
import { asList, asText, at, entriesOf, objectOf, type Json, type JsonObject } from '../json';
import { portLists, settingSchema, type Catalog, type NodeType } from './catalog';
import { attach, removeEdges, splice } from './connect';
import { bindingOf, configOf, endOf, findNode, freeName, interfaceOf, reachable, sameEnd, sides, titleOf, updateNode, withBinding, withInterface, withMember } from './document';
import type { Doc, DocEdge, DocNode, End, Point, Side } from './document';
import { boxesOf, freeSpot, gap, moveNodes, separate, snap } from './layout';
import { portAt, portNamed, portsOf, setExposed, settingOf } from './ports';
import { followPort, keepTags, mapTags } from './references';
import { measures, shapeOf } from './shape';

export function freeLabel(wanted: string, nodes: DocNode[]): string {
  return freeName((n) => (n === 1 ? wanted : `${wanted.replace(/ \d+$/, '')} ${n}`), nodes.map(titleOf));
}

export function newNode(doc: Doc, type: NodeType, position: Point): DocNode {
  const initial = entriesOf(type.configSchema.properties).flatMap(([name]) => {
    const value = settingSchema(type, name)['x-initial'];
    return value === undefined ? [] : [[name, value] as const];
  });
  return {
    id: freeName((n) => `${type.id}.${n}`, doc.nodes.map(({ id }) => id)),
    type: 'universalNode',
    position: snap(position),
    data: { label: freeLabel(type.name, doc.nodes), config: objectOf([...entriesOf(type.config), ...initial]), metadata: { node_type_id: type.id } },
  };
}

/** Where a new node goes: at a point, on the end of a wire, or into an edge. */
export interface Placement {
  at: Point;
  wire?: { side: Side; end: End };
  edge?: DocEdge;
}

/** Gives `undefined` if the type does not fit the wire or the edge. */
export function wireIn(catalog: Catalog, doc: Doc, node: DocNode, { wire, edge }: Placement): Doc | undefined {
  const added = { ...doc, nodes: [...doc.nodes, node] };
  if (edge) return splice(catalog, added, edge, node.id);
  return wire ? attach(catalog, added, wire.side, wire.end, node.id)?.doc : added;
}

export function addNode(catalog: Catalog, doc: Doc, type: NodeType, placement: Placement): { doc: Doc; id: string } | undefined {
  const { edge } = placement;
  const [source, target] = edge ? [findNode(doc, edge.source), findNode(doc, edge.target)] : [];
  const at = source ? { x: source.position.x + measures.width + gap.x, y: source.position.y } : placement.at;
  const lacking = edge && target && target.position.x > (source?.position.x ?? 0) ? at.x + measures.width + gap.x - target.position.x : 0;
  const later = target && lacking > 0 ? new Set([target.id, ...reachable(doc, target.id, 'outputs')]) : new Set();
  const roomy = moveNodes(doc, new Map(doc.nodes.filter(({ id }) => later.has(id)).map(({ id, position }) => [id, { ...position, x: position.x + lacking }])));

  const unplaced = newNode(doc, type, at);
  const { width, height } = shapeOf(catalog, unplaced);
  const node = { ...unplaced, position: freeSpot({ ...unplaced.position, width, height }, [...boxesOf(catalog, roomy).values()]) };
  const wired = wireIn(catalog, roomy, node, placement);
  return wired && { doc: edge ? separate(catalog, wired) : wired, id: node.id };
}

/** Removes nodes, with their edges. An input of the workflow that fed one stays, unbound; an output goes. */
export function removeNodes(doc: Doc, ids: ReadonlySet<string>): Doc {
  if (ids.size === 0) return doc;
  const kept = { ...removeEdges(doc, (edge) => ids.has(edge.source) || ids.has(edge.target)), nodes: doc.nodes.filter(({ id }) => !ids.has(id)) };
  return unbind(kept, (_, end) => ids.has(end.node));
}

function unbind(doc: Doc, isGone: (side: Side, end: End) => boolean): Doc {
  return sides.reduce((next, side) => {
    const entries = interfaceOf(next, side);
    const isLost = (entry: JsonObject): boolean => isGone(side, bindingOf(entry));
    if (!entries.some(isLost)) return next;
    return withInterface(next, side, entries.flatMap((entry) => (!isLost(entry) ? [entry] : side === 'inputs' ? [withBinding(entry, { node: '', port: '' })] : [])));
  }, doc);
}

/** Changes the name that is shown, which is the setting "instanceTitle" where a node has that. */
export function renameNode(catalog: Catalog, doc: Doc, id: string, name: string): Doc {
  const renamed = updateNode(doc, id, (node) => withMember(node, configOf(node).instanceTitle ? ['data', 'config', 'instanceTitle'] : ['data', 'label'], name));
  return keepTags(catalog, doc, renamed);
}

/** Changes one setting. The edges of a listed port follow its renaming, and go with its removal. */
export function setSetting(catalog: Catalog, doc: Doc, id: string, name: string, value: Json | undefined): Doc {
  const node = findNode(doc, id);
  if (!node) return doc;
  const changed = updateNode(doc, id, () => withMember(node, ['data', 'config', name], value));
  if (name === 'instanceTitle') return keepTags(catalog, doc, changed);
  if (!Object.values<string>(portLists).includes(name)) return changed;

  const side = name === portLists.inputs ? 'inputs' : 'outputs';
  const namesIn = (list: Json | undefined): string[] => asList(list).map((entry) => asText(at(entry, 'name')));
  const [before, after] = [namesIn(settingOf(catalog, node, name)), namesIn(value)];
  const ports = portsOf(catalog, node, side);
  return before.reduce((next, old, i) => {
    if (!old || after.includes(old) || portNamed(ports, old)?.origin === 'declared') return next;
    const spellings = [old, ...doc.edges.map((edge) => endOf(edge, side)).flatMap((end) => (end.node === id && portNamed(ports, end.port)?.id === old ? [end.port] : []))];
    if (after.length < before.length) {
      const isGone = (each: Side, end: End): boolean => each === side && end.node === id && spellings.includes(end.port);
      return unbind(removeEdges(next, (edge) => isGone(side, endOf(edge, side))), isGone);
    }
    const renamed = after[i];
    return renamed && !before.includes(renamed) ? [...new Set(spellings)].reduce((result, port) => followPort(catalog, result, side, { node: id, port }, renamed), next) : next;
  }, changed);
}

/** Changes an entry of the interface. Tags follow an input's new name, and the bound port is shown (R10). */
export function setInterfaceEntry(catalog: Catalog, doc: Doc, side: Side, index: number, entry: JsonObject): Doc {
  const entries = interfaceOf(doc, side);
  const [old, name] = [entries[index]?.id, asText(entry.id)];
  const changed = setExposed(catalog, withInterface(doc, side, entries.toSpliced(index, 1, entry)), side, bindingOf(entry), true);
  if (side === 'outputs' || !name || entries.some(({ id }) => id === name)) return changed;
  return mapTags(catalog, changed, (tag) => (tag.root === 'inputs' && tag.path.length > 0 && tag.path[0] === old ? { ...tag, path: tag.path.with(0, name) } : undefined));
}

/** Makes a port an input or an output of the workflow, under the port's own name. */
export function addToInterface(catalog: Catalog, doc: Doc, side: Side, end: End): Doc {
  const entries = interfaceOf(doc, side);
  const stem = (end.port || 'input').replace(/[A-Z]/g, (letter) => `_${letter.toLowerCase()}`).replace(/[^a-z0-9_-]/g, '_').replace(/^_/, '');
  const id = freeName((n) => (n === 1 ? stem : `${stem}_${n}`), entries.map((entry) => asText(entry.id)));
  const required = side === 'inputs' && portAt(catalog, doc, side, end).required;
  return setInterfaceEntry(catalog, doc, side, entries.length, withBinding(required ? { id, required } : { id }, end));
}

export const isInInterface = (doc: Doc, side: Side, end: End): boolean => interfaceOf(doc, side).some((entry) => sameEnd(bindingOf(entry), end));
