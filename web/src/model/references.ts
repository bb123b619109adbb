// Keeps flow tags, expressions, edges and the interface pointing at the same things when names change.
import { asList, asObject, asText, at, entriesOf, mapTexts, objectOf, withKey, type Json } from '../json';
import { settingSchema, takesFlowTags, typeOf, type Catalog } from './catalog';
import { bindingOf, configOf, endOf, findNode, interfaceOf, labelOf, reachable, sameEnd, titleOf, updateNode, withBinding, withEnd, withInterface, withMember } from './document';
import type { Doc, DocNode, End, Side } from './document';
import { settingOf } from './ports';
import { quote, renameVariable, rewriteTags, type Engine, type Tag } from './syntax';

/** The node that a name in a tag of `reader` means. As on the server, upstream an id beats a label. */
export function nodeNamed(doc: Doc, reader: string, name: string): DocNode | undefined {
  const upstream = new Set(reachable(doc, reader, 'inputs'));
  const matches = doc.nodes.filter((node) => [node.id, labelOf(node), configOf(node).instanceTitle].includes(name));
  const near = matches.filter((node) => upstream.has(node.id));
  const candidates = near.length > 0 ? near : matches; // The tag may be written before the edge is drawn.
  return candidates.find((node) => node.id === name) ?? (candidates.length === 1 ? candidates[0] : undefined);
}

/** How a tag of `reader` names a node: by its title if that is clear, and otherwise by its id. */
export function tagRootFor(doc: Doc, reader: string, node: DocNode): string {
  return quote(nodeNamed(doc, reader, titleOf(node)) === node ? titleOf(node) : node.id);
}

function mapSettings(node: DocNode, change: (name: string, value: Json) => Json): DocNode {
  const settings = entriesOf(configOf(node)).map(([name, value]) => [name, change(name, value)] as const);
  return settings.every(([name, value]) => value === at(configOf(node), name)) ? node : withMember(node, ['data', 'config'], objectOf(settings));
}

export const labelsPath = ['metadata', 'orchestrator_settings', 'labels'];
/** Reads the tags in the workflow's labels, which may name any node. */
const workflowItself = { id: '' };

export function mapTags(catalog: Catalog, doc: Doc, change: (tag: Tag, reader: { id: string }) => Tag | undefined): Doc {
  const nodes = doc.nodes.map((node) =>
    mapSettings(node, (name, value) => (takesFlowTags(typeOf(catalog, node), name) ? mapTexts(value, (text) => rewriteTags(text, (tag) => change(tag, node))) : value)),
  );
  const labels = at(doc, ...labelsPath);
  return labels ? withMember({ ...doc, nodes }, labelsPath, mapTexts(labels, (text) => rewriteTags(text, (tag) => change(tag, workflowItself)))) : { ...doc, nodes };
}

/** Rewrites each tag of `after` that no longer means the node that it meant in `before`. `ids` maps old ids to new. */
export function keepTags(catalog: Catalog, before: Doc, after: Doc, ids = new Map([workflowItself, ...before.nodes].map(({ id }) => [id, id]))): Doc {
  const oldIds = new Map([...ids].map(([from, to]) => [to, from]));
  return mapTags(catalog, after, (tag, reader) => {
    const oldReader = oldIds.get(reader.id);
    if (tag.node === undefined || oldReader === undefined) return undefined;
    const meant = findNode(after, ids.get(nodeNamed(before, oldReader, tag.node)?.id ?? '') ?? '');
    return meant && nodeNamed(after, reader.id, tag.node) !== meant ? { ...tag, root: tagRootFor(after, reader.id, meant) } : undefined;
  });
}

/** The language of a setting that holds expressions. "$engine" in its schema leaves the choice to the setting "engine". */
export function engineOf(catalog: Catalog, node: DocNode, setting: string): Engine | undefined {
  const declared = asText(settingSchema(typeOf(catalog, node), setting)['x-engine']);
  return ((declared.startsWith('$') ? asText(settingOf(catalog, node, declared.slice(1))) : declared) || undefined) as Engine | undefined;
}

function renameInExpressions(catalog: Catalog, node: DocNode, from: string, to: string): DocNode {
  return mapSettings(node, (name, setting) => {
    const engine = engineOf(catalog, node, name);
    if (!engine) return setting;
    const rename = (value: Json): Json => mapTexts(value, (text) => renameVariable(text, engine, from, to));
    if (!Array.isArray(setting)) return rename(setting);
    return asList(setting).map((entry) => (at(entry, 'value') === undefined ? entry : withKey(entry, 'value', rename(asObject(entry).value ?? null))));
  });
}

export function followPort(catalog: Catalog, doc: Doc, side: Side, old: End, port: string): Doc {
  const end = { node: old.node, port };
  let next: Doc = { ...doc, edges: doc.edges.map((edge) => (sameEnd(endOf(edge, side), old) ? withEnd(edge, side, end) : edge)) };
  const entries = interfaceOf(doc, side);
  if (entries.length > 0) next = withInterface(next, side, entries.map((entry) => (sameEnd(bindingOf(entry), old) ? withBinding(entry, end) : entry)));
  if (side === 'inputs') return updateNode(next, old.node, (node) => renameInExpressions(catalog, node, old.port, port));
  return mapTags(catalog, next, (tag, reader) =>
    tag.node !== undefined && tag.path[0] === old.port && nodeNamed(doc, reader.id, tag.node)?.id === old.node ? { ...tag, path: tag.path.with(0, port) } : undefined,
  );
}
