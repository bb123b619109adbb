import { pasteText, removeSelection, selectionText } from './actions';
import { commands } from './commands';
import type { Editor } from './store';

const isIn = (event: Event, selector: string): boolean => event.target instanceof Element && event.target.closest(selector) !== null;
const isTyping = (event: Event): boolean => isIn(event, 'input:not([type=checkbox], [type=radio]), textarea, select, [contenteditable]');
const isCovered = (): boolean => document.querySelector('[role=dialog], [role=menu]') !== null;

function chordOf({ key, ctrlKey, metaKey, shiftKey }: KeyboardEvent): string {
  const isLetter = /^[a-z]$/i.test(key); // Other characters may need Shift just to be typed.
  return [(ctrlKey || metaKey) && 'mod', isLetter && shiftKey && 'shift', isLetter ? key.toLowerCase() : key].filter(Boolean).join('+');
}

/** Listens for the commands' keys and for the clipboard. It gives the function that stops it. */
export function listenForShortcuts(editor: Editor): () => void {
  const onKey = (event: KeyboardEvent): void => {
    const chord = chordOf(event);
    const command = Object.values(commands).find(({ keys }) => keys?.includes(chord));
    if (!command || command.byClipboard || event.altKey || isCovered() || (isTyping(event) && !command.whileTyping)) return;
    // A stray key on a button of a form must not delete or run the node that the form is about.
    if (/^(.|shift\+.|Delete|Backspace)$/.test(chord) && isIn(event, '.inspector .tab-panel')) return;
    event.preventDefault();
    if (command.when?.(editor.state) ?? true) command.run(editor);
  };
  const onClipboard = (event: ClipboardEvent): void => {
    if (isTyping(event) || isCovered() || !event.clipboardData) return;
    if (event.type === 'paste') return void pasteText(editor, event.clipboardData.getData('text/plain'));
    if (editor.state.selection.nodes.size === 0 || getSelection()?.toString()) return;
    event.preventDefault();
    event.clipboardData.setData('text/plain', selectionText(editor));
    if (event.type === 'cut') removeSelection(editor);
  };
  const listening = new AbortController();
  addEventListener('keydown', onKey, listening);
  for (const type of ['copy', 'cut', 'paste'] as const) document.addEventListener(type, onClipboard, listening);
  return () => listening.abort();
}
