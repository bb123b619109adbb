import { can, typeOf } from '../model/catalog';
import { configOf, withMember, type Doc } from '../model/document';
import { fetchCatalog } from './catalog';
import { queries } from './queries';

/** A token is the server's, and is no part of what is drawn: no comparison, clipboard or backup should hold one. */
export async function withoutTokens(doc: Doc): Promise<Doc> {
  if (doc.nodes.every((node) => configOf(node).token === undefined)) return doc;
  const catalog = await queries.ensureQueryData({ queryKey: ['catalog'], queryFn: fetchCatalog });
  return { ...doc, nodes: doc.nodes.map((node) => (can(typeOf(catalog, node), 'has_inbound_token') ? withMember(node, ['data', 'config', 'token'], undefined) : node)) };
}
