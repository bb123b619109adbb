// Edits that also select, scroll or explain.
import { readWorkflow } from '../../api/workflows';
import { at, pretty, tryParse } from '../../json';
import type { NodeType } from '../../model/catalog';
import { excerpt, paste } from '../../model/clipboard';
import { attach, connect, inOrder, refusalOf, removeEdges } from '../../model/connect';
import { isCurl } from '../../model/curl';
import { findNode, readDoc, type Doc, type End, type Point, type Side } from '../../model/document';
import { addNode, removeNodes, type Placement } from '../../model/edits';
import { gap, legible, separate } from '../../model/layout';
import { measures } from '../../model/shape';
import { toast } from '../../ui';
import { t } from '../../wording';
import { forgetData } from '../testing/pins';
import { pasteCurl } from './curl';
import { onlyNode, type Editor } from './store';

/** Where a node goes when nobody has pointed anywhere: after the selected one, or in view. */
export function nextSpot(editor: Editor): Point {
  return spotBeside(editor, onlyNode(editor.state)?.id ?? '', 'outputs');
}

export function spotBeside(editor: Editor, id: string, side: Side): Point {
  const beside = findNode(editor.doc, id)?.position;
  return beside ? { x: beside.x + (measures.width + gap.x) * (side === 'outputs' ? 1 : -1), y: beside.y } : editor.view.spot();
}

export function add(editor: Editor, type: NodeType, placement: Placement): void {
  const added = addNode(editor.catalog, editor.doc, type, placement) ?? addNode(editor.catalog, editor.doc, type, { at: placement.at });
  if (!added) return;
  forgetData(editor, [added.id]);
  editor.edit(() => added.doc);
  editor.show(added.id, 'settings');
  editor.view.focus(added.id);
}

/** Joins a port to another, or to a node as a whole, or says why not. It gives whether it did. */
export function join(editor: Editor, side: Side, end: End, other: End | string, doc = editor.doc): boolean {
  const { catalog } = editor;
  const ends = typeof other === 'string' ? undefined : inOrder(side, end, other);
  const refusal = ends && refusalOf(catalog, doc, ...ends);
  const joined = typeof other === 'string' ? attach(catalog, doc, side, end, other)?.doc : ends && !refusal && connect(catalog, doc, ...ends);
  if (joined) editor.edit(() => separate(catalog, joined));
  else toast(t.editor.refusals[refusal ?? 'nothingFits'], 'warning');
  return Boolean(joined);
}

export function removeSelection(editor: Editor): void {
  const { nodes, edges } = editor.state.selection;
  editor.edit((doc) => removeNodes(removeEdges(doc, ({ id }) => edges.has(id)), nodes));
}

export const selectionText = (editor: Editor): string => pretty(excerpt(editor.doc, editor.state.selection.nodes));

export function insert(editor: Editor, nodes: Doc, point: Point): void {
  const pasted = paste(editor.catalog, editor.doc, nodes, point);
  forgetData(editor, pasted.ids);
  editor.edit(() => pasted.doc);
  editor.select(pasted.ids);
  editor.view.reveal(pasted.ids);
}

export function duplicate(editor: Editor): void {
  const copied = excerpt(editor.doc, editor.state.selection.nodes);
  const least = (axis: 'x' | 'y'): number => Math.min(...copied.nodes.map(({ position }) => position[axis]));
  insert(editor, copied, { x: least('x'), y: least('y') });
}

/** Pastes a curl command, or a workflow in any format. The editor's own needs no server. */
export async function pasteText(editor: Editor, text: string): Promise<void> {
  if (isCurl(text)) return pasteCurl(editor, text);
  const point = editor.view.spot(true);
  const own = tryParse(text);
  try {
    const doc = Array.isArray(at(own, 'nodes')) ? readDoc(own) : (await readWorkflow(text)).doc;
    insert(editor, legible(editor.catalog, doc), point);
  } catch (error) {
    toast(t.editor.clipboard.notWorkflow((error as Error).message), 'warning');
  }
}

/** Puts another document in the draft's place, under the draft's id. */
export function replaceDraft(editor: Editor, doc: Doc): void {
  editor.edit(({ id }) => legible(editor.catalog, { ...doc, id }));
  editor.view.fit(true);
}
