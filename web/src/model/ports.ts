import { asList, asObject, asText, at, type Json } from '../json';
import { portLists, settingSchema, typeOf, type AddedPort, type AddedPorts, type Catalog } from './catalog';
import { configOf, findNode, updateNode, withMember, type Doc, type DocNode, type End, type Side } from './document';

export interface Port {
  id: string;
  name: string;
  lane: string;
  description: string;
  /** A port is "unknown" when an edge names it and its node does not have it. */
  origin: 'declared' | 'added' | 'branch' | 'unknown';
  exposed: boolean;
  required: boolean;
}

export const carriesValue = (port: Port): boolean => port.lane !== 'trigger' && port.lane !== 'tool';

/** A node's setting, or else its type's default. */
export function settingOf(catalog: Catalog, node: DocNode, name: string): Json | undefined {
  return at(configOf(node), name) ?? settingSchema(typeOf(catalog, node), name).default;
}

export function listedPorts(catalog: Catalog, node: DocNode): AddedPorts {
  const type = typeOf(catalog, node);
  const named = (list: string): AddedPort[] =>
    asList(type && !settingSchema(type, list).type ? [] : settingOf(catalog, node, list))
      .map(asObject)
      .map((entry) => ({ name: asText(entry.name), label: asText(entry.label), description: asText(entry.description), dataType: asText(entry.dataType) }))
      .filter((port) => port.name);
  return { inputs: named(portLists.inputs), outputs: named(portLists.outputs), branches: named(portLists.branches).map((branch) => branch.name) };
}

export function unknownPort(id: string): Port {
  const lane = id === 'loop_back' ? 'trigger' : ['trigger', 'tool', 'error'].includes(id) ? id : 'mixed';
  return { id, name: id, lane, description: '', origin: 'unknown', exposed: true, required: false };
}

/** All the ports of one side, hidden ones too, in the order in which they are drawn. */
export function portsOf(catalog: Catalog, node: DocNode, side: Side): Port[] {
  const overrides = asList(at(configOf(node), 'ports', side)).map(asObject);
  const declared = (typeOf(catalog, node)?.[side] ?? []).toSorted((a, b) => (a.displayOrder ?? 0) - (b.displayOrder ?? 0));
  const own = (isLate: boolean): Port[] =>
    declared
      .filter((port) => (port.displayOrder ?? 0) >= 90 === isLate)
      .map((port) => {
        const override = overrides.find((entry) => entry.id === port.id && typeof entry.exposed === 'boolean'); // EXPO-2
        const exposed = (override ? override.exposed : port.exposedByDefault) !== false;
        return { id: port.id, name: port.name, lane: port.dataType, description: port.description ?? '', origin: 'declared', exposed, required: port.required === true };
      });

  const lists = [listedPorts(catalog, node), catalog.unlisted.get(node.id)];
  const branches = lists
    .flatMap((list) => (side === 'outputs' && list ? list.branches : []))
    .map((name): Port => ({ ...unknownPort(name), lane: 'trigger', origin: 'branch' }));
  const added = lists
    .flatMap((list) => list?.[side] ?? [])
    .map((port): Port => ({ ...unknownPort(port.name), name: port.label || port.name, lane: port.dataType || 'mixed', description: port.description ?? '', origin: 'added' }));
  // A declared name beats an added one (DYN-5).
  const isNew = (port: Port, i: number, all: Port[]): boolean => !declared.some(({ id }) => id === port.id) && all.findIndex(({ id }) => id === port.id) === i;
  return [...branches.filter(isNew), ...own(false), ...added.filter(isNew), ...own(true)];
}

const folded = (name: string): string => name.trim().toLowerCase();

/** Branch names ignore case and outer spaces (BR-1). */
export function portNamed(ports: Port[], id: string): Port | undefined {
  return ports.find((port) => port.id === id) ?? ports.find((port) => port.origin === 'branch' && folded(port.id) === folded(id));
}

export function portAt(catalog: Catalog, doc: Doc, side: Side, end: End): Port {
  const node = findNode(doc, end.node);
  return (node && portNamed(portsOf(catalog, node, side), end.port)) ?? unknownPort(end.port);
}

/** Shows or hides a declared port. Other ports cannot be hidden (DYN-6). */
export function setExposed(catalog: Catalog, doc: Doc, side: Side, end: End, exposed: boolean): Doc {
  const port = portAt(catalog, doc, side, end);
  if (port.origin !== 'declared' || port.exposed === exposed) return doc;
  return updateNode(doc, end.node, (node) => {
    const entries = asList(at(configOf(node), 'ports', side)).map(asObject);
    const listed = entries.some((entry) => entry.id === end.port) ? entries : [...entries, { id: end.port }];
    return withMember(node, ['data', 'config', 'ports', side], listed.map((entry) => (entry.id === end.port ? { ...entry, exposed } : entry)));
  });
}
