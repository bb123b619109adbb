import type { JsonObject } from '../../json';
import { can, typeOf } from '../../model/catalog';
import type { DocNode } from '../../model/document';
import { toast } from '../../ui';
import { t } from '../../wording';
import { keep } from '../state/local';
import type { Editor, EditorState } from '../state/store';

/** A loop gives another output each round, so no one output can stand for it. */
export const mayPin = ({ catalog }: Pick<EditorState, 'catalog'>, node: DocNode): boolean => !['iterates_collection', 'is_note'].some((capability) => can(typeOf(catalog, node), capability));

/** `undefined` unpins. */
export function pin(editor: Editor, id: string, outputs: JsonObject | undefined): void {
  const others = [...editor.state.pins].filter(([other]) => other !== id);
  editor.set({ pins: new Map(outputs ? [...others, [id, outputs]] : others) });
  void keep(editor.doc.id, 'pin', id, outputs);
}

export function togglePin(editor: Editor, id: string): void {
  const { pins, outputs } = editor.state;
  if (pins.has(id) || outputs.has(id)) pin(editor, id, pins.has(id) ? undefined : outputs.get(id));
  else toast(t.editor.data.nothingToPin, 'warning');
}

/** A new node may get a deleted one's id, and must not get its data. */
export function forgetData(editor: Editor, ids: string[]): void {
  for (const id of ids.filter((id) => editor.state.pins.has(id))) pin(editor, id, undefined);
  editor.set({ outputs: new Map([...editor.state.outputs].filter(([id]) => !ids.includes(id))) });
}
