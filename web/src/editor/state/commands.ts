// Everything that a key, a menu or a button can ask for, each in one place.
import { can, typeOf } from '../../model/catalog';
import type { DocNode } from '../../model/document';
import { redo, undo } from '../../model/history';
import { arrange } from '../../model/layout';
import { copyText, toast, type MenuItem } from '../../ui';
import { t } from '../../wording';
import { nextStep, runAlone, startTest } from '../testing/actions';
import { mayPin, togglePin } from '../testing/pins';
import { add, duplicate, nextSpot, pasteText, removeSelection, selectionText } from './actions';
import { save } from './saving';
import { onlyNode, type Editor, type EditorState } from './store';

export type CommandId = keyof typeof t.editor.commands;

export interface Command {
  icon: string;
  /** Such as "mod+shift+z". The first is the one shown. */
  keys?: string[];
  /** Its keys work while the focus is in a field. */
  whileTyping?: boolean;
  /** The browser turns its keys into a clipboard event. */
  byClipboard?: boolean;
  when?: (state: EditorState) => boolean;
  run: (editor: Editor) => unknown;
}

const hasNodes = (state: EditorState): boolean => state.selection.nodes.size > 0;
const hasOne = (state: EditorState): boolean => state.selection.nodes.size === 1;
const withNode = (run: (editor: Editor, id: string) => unknown, suits?: (state: EditorState, node: DocNode) => boolean): Pick<Command, 'when' | 'run'> => ({
  when(state) {
    const node = onlyNode(state);
    return node !== undefined && (suits?.(state, node) ?? true);
  },
  run: (editor) => run(editor, onlyNode(editor.state)?.id ?? ''),
});
const runs = ({ catalog }: EditorState, node: DocNode): boolean => !can(typeOf(catalog, node), 'is_note');
const opens = (kind: 'find' | 'publish' | 'history' | 'import' | 'export' | 'shortcuts') => (editor: Editor) => editor.open({ kind });

export const nodeNameField = 'node-name';

function addNote(editor: Editor): void {
  const type = [...editor.catalog.types.values()].findLast((each) => can(each, 'is_note'));
  if (type) add(editor, type, { at: editor.view.spot(true) });
}

function insertOnEdge(editor: Editor): void {
  const edge = editor.doc.edges.find(({ id }) => editor.state.selection.edges.has(id));
  editor.open({ kind: 'add', placement: { at: editor.view.spot(), edge } });
}

function startRenaming(editor: Editor): void {
  editor.set({ showsInspector: true });
  setTimeout(() => document.querySelector<HTMLInputElement>(`#${nodeNameField}`)?.select());
}

async function pasteFromMenu(editor: Editor): Promise<void> {
  try {
    await pasteText(editor, await navigator.clipboard.readText());
  } catch {
    toast(t.editor.clipboard.useKeys, 'warning');
  }
}

/** In a narrow window the chat takes the other panels' room, and not the canvas's. */
function toggleSide(editor: Editor, wanted: EditorState['side']): void {
  const side = editor.state.side === wanted ? undefined : wanted;
  editor.set(side && innerWidth < 1700 ? { side, showsPalette: false, showsInspector: false } : { side });
}

function tidy(editor: Editor): void {
  editor.edit((doc) => arrange(editor.catalog, doc));
  editor.view.fit();
}

export const commands: Record<CommandId, Command> = {
  add: { icon: 'mdi:plus', keys: ['n'], run: (editor) => editor.open({ kind: 'add', placement: { at: hasOne(editor.state) ? nextSpot(editor) : editor.view.spot(true) } }) },
  note: { icon: 'mdi:note-plus-outline', keys: ['shift+n'], run: addNote },
  connect: { icon: 'mdi:vector-line', keys: ['c'], ...withNode((editor, node) => editor.open({ kind: 'connect', node })) },
  insert: { icon: 'mdi:plus', keys: ['i'], when: (state) => state.selection.edges.size === 1, run: insertOnEdge },
  find: { icon: 'mdi:magnify', keys: ['mod+f', '/'], run: opens('find') },
  rename: { icon: 'mdi:pencil-outline', keys: ['F2'], ...withNode(startRenaming) },
  undo: { icon: 'mdi:undo', keys: ['mod+z'], when: (state) => state.history.past.length > 0, run: (editor) => editor.travel(undo) },
  redo: { icon: 'mdi:redo', keys: ['mod+shift+z', 'mod+y'], when: (state) => state.history.future.length > 0, run: (editor) => editor.travel(redo) },
  selectAll: { icon: 'mdi:select-all', keys: ['mod+a'], run: (editor) => editor.select(editor.doc.nodes.map(({ id }) => id)) },
  deselect: { icon: 'mdi:select-off', keys: ['Escape'], run: (editor) => editor.select([]) },
  copy: { icon: 'mdi:content-copy', keys: ['mod+c'], byClipboard: true, when: hasNodes, run: (editor) => copyText(selectionText(editor)) },
  cut: { icon: 'mdi:content-cut', keys: ['mod+x'], byClipboard: true, when: hasNodes, run: (editor) => copyText(selectionText(editor)).then((done) => done && removeSelection(editor)) },
  paste: { icon: 'mdi:content-paste', keys: ['mod+v'], byClipboard: true, run: pasteFromMenu },
  duplicate: { icon: 'mdi:content-duplicate', keys: ['mod+d'], when: hasNodes, run: duplicate },
  remove: { icon: 'mdi:trash-can-outline', keys: ['Delete', 'Backspace'], when: (state) => hasNodes(state) || state.selection.edges.size > 0, run: removeSelection },
  arrange: { icon: 'mdi:auto-fix', keys: ['t'], run: tidy },
  fit: { icon: 'mdi:fit-to-screen-outline', keys: ['f'], run: (editor) => editor.view.fit() },
  save: { icon: 'mdi:content-save-outline', keys: ['mod+s'], whileTyping: true, run: save },
  test: { icon: 'mdi:play', keys: ['shift+t'], run: (editor) => startTest(editor, { asks: true }) },
  testSteps: { icon: 'mdi:debug-step-over', keys: ['shift+s'], run: (editor) => startTest(editor, { asks: true, manner: { step: true } }) },
  nextStep: { icon: 'mdi:debug-step-over', keys: ['s'], run: nextStep },
  testStandIns: { icon: 'mdi:flask-outline', run: (editor) => startTest(editor, { asks: true, manner: { stand_ins: 'all' } }) },
  testReal: { icon: 'mdi:flask-off-outline', run: (editor) => startTest(editor, { asks: true, manner: { stand_ins: 'none' } }) },
  chat: { icon: 'mdi:chat-outline', keys: ['shift+c'], run: (editor) => toggleSide(editor, 'chat') },
  assistant: { icon: 'mdi:creation-outline', keys: ['shift+a'], run: (editor) => toggleSide(editor, 'assistant') },
  again: { icon: 'mdi:replay', keys: ['mod+Enter'], whileTyping: true, run: (editor) => startTest(editor, { manner: { stand_ins: editor.state.standIns } }) },
  runNode: { icon: 'mdi:play-outline', keys: ['r'], ...withNode(runAlone, runs) },
  runUpTo: { icon: 'mdi:skip-next-outline', keys: ['shift+r'], ...withNode((editor, upTo) => startTest(editor, { upTo }), runs) },
  pin: { icon: 'mdi:pin-outline', keys: ['p'], ...withNode(togglePin, mayPin) },
  publish: { icon: 'mdi:rocket-launch-outline', keys: ['shift+p'], run: opens('publish') },
  history: { icon: 'mdi:history', keys: ['h'], run: opens('history') },
  import: { icon: 'mdi:tray-arrow-down', run: opens('import') },
  export: { icon: 'mdi:tray-arrow-up', run: opens('export') },
  palette: { icon: 'mdi:dock-left', keys: ['['], run: (editor) => editor.set({ showsPalette: !editor.state.showsPalette }) },
  inspector: { icon: 'mdi:dock-right', keys: [']'], run: (editor) => editor.set({ showsInspector: !editor.state.showsInspector }) },
  shortcuts: { icon: 'mdi:keyboard-outline', keys: ['?'], run: opens('shortcuts') },
};

const isApple = /Mac|iP/.test(navigator.platform);

export function keysOf(id: CommandId): string | undefined {
  const names: Record<string, string> = isApple ? { ...t.editor.keys, mod: '⌘', shift: '⇧', Delete: '⌫', joiner: '' } : t.editor.keys;
  const parts = commands[id].keys?.[0]?.split('+');
  return parts?.map((key) => names[key] ?? (key.length === 1 ? key.toUpperCase() : key)).join(names.joiner);
}

export function menuOf(editor: Editor, ids: (CommandId | 'separator')[]): MenuItem[] {
  return ids.map((id) => {
    if (id === 'separator') return id;
    const { icon, when, run } = commands[id];
    // After the menu has closed, so that it does not take the focus back from a dialog.
    return { label: t.editor.commands[id], icon, keys: keysOf(id), disabled: when && !when(editor.state), danger: id === 'remove', run: () => void setTimeout(() => run(editor)) };
  });
}

export const nodeMenu: (CommandId | 'separator')[] = ['runNode', 'runUpTo', 'pin', 'separator', 'connect', 'rename', 'duplicate', 'copy', 'cut', 'separator', 'remove'];
