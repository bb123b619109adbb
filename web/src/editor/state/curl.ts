import { asText, type JsonObject } from '../../json';
import { hasSetting, type NodeType } from '../../model/catalog';
import { readCurl, type CurlRequest } from '../../model/curl';
import { addNode, setSetting } from '../../model/edits';
import { toast, toastWarnings } from '../../ui';
import { t } from '../../wording';
import { forgetData } from '../testing/pins';
import type { Editor } from './store';

export const takesCurl = (type: NodeType | undefined): boolean => ['url', 'method', 'headers', 'body', 'body_type', 'credential'].every((name) => hasSetting(type, name));

/** The host that a node's settings call, if they spell it out. */
export const hostOf = (settings: JsonObject): string => /^https?:\/\/([\w.:-]+)(?:[/?#]|$)/.exec(asText(settings.url).trim())?.[1] ?? '';

/** Fills a node from a curl command, or else adds one for it. Either is one step to undo. */
export function pasteCurl(editor: Editor, command: string, into?: string): void {
  let request: CurlRequest;
  try {
    request = readCurl(command);
  } catch (error) {
    return toast(t.curl.unreadable((error as Error).message), 'warning');
  }
  const { catalog } = editor;
  // Of several types over the same processor, the plain one has the shortest id.
  const [type] = [...catalog.types.values()].filter(takesCurl).sort((a, b) => a.id.length - b.id.length);
  const target = into ? { doc: editor.doc, id: into } : type && addNode(catalog, editor.doc, type, { at: editor.view.spot(true) });
  if (!target) return toast(t.curl.noNode, 'warning');

  const { settings, signIn, notes } = request;
  if (!into) forgetData(editor, [target.id]);
  editor.edit(() => Object.entries(settings).reduce((doc, [name, value]) => setSetting(catalog, doc, target.id, name, value), target.doc));
  editor.show(target.id, 'settings');
  toastWarnings(notes);
  if (signIn) {
    const { part, ...draft } = signIn;
    const secret = draft.secret.startsWith('$') ? '' : draft.secret;
    editor.open({ kind: 'credential', node: target.id, setting: 'credential', draft: { ...draft, secret, hosts: hostOf(settings) }, part });
  }
}
