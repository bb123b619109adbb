import { useQuery } from '@tanstack/react-query';
import { useMemo } from 'react';
import { stringify } from '../json';
import type { AddedPorts, Catalog } from '../model/catalog';
import { endOf, findNode, sides, type Doc } from '../model/document';
import { listedPorts, portAt } from '../model/ports';
import { api, type Schema } from './client';

/** Of the ports that the server names, those that no setting lists. */
export function unlistedPorts(catalog: Catalog, doc: Doc, added: Schema<'AddedPorts'>[]): Map<string, AddedPorts> {
  const unlisted = new Map<string, AddedPorts>();
  for (const all of added) {
    const node = findNode(doc, all.node_id);
    if (!node) continue;
    const listed = listedPorts(catalog, node);
    const others = (side: 'inputs' | 'outputs'): AddedPorts['inputs'] => all[side].filter((port) => !listed[side].some(({ name }) => name === port.name));
    const ports = { inputs: others('inputs'), outputs: others('outputs'), branches: all.branches.filter((name) => !listed.branches.includes(name)) };
    if (Object.values(ports).some((list) => list.length > 0)) unlisted.set(node.id, ports);
  }
  return unlisted;
}

/** Adds the ports that only a processor knows, if an edge needs one. For a reader who may not ask, they stay unknown. */
export function useWithPorts(catalog: Catalog, doc: Doc): Catalog {
  const asked = useMemo(() => (doc.edges.some((edge) => sides.some((side) => portAt(catalog, doc, side, endOf(edge, side)).origin === 'unknown')) ? stringify(doc) : undefined), [catalog, doc]);
  const { data } = useQuery({ queryKey: ['ports', asked], queryFn: () => api.post('/validate', { body: { document: doc } }), enabled: asked !== undefined, staleTime: 'static' });
  return useMemo(() => (data ? { ...catalog, unlisted: unlistedPorts(catalog, doc, data.ports) } : catalog), [catalog, doc, data]);
}
