import { pasteText, removeSelection, selectionText } from './actions';
import { commands } from './commands';
import { onlyNode, type Editor } from './store';

const isIn = (event: Event, selector: string): boolean => event.target instanceof Element && event.target.closest(selector) !== null;
const isTyping = (event: Event): boolean => isIn(event, 'input:not([type=checkbox], [type=radio]), textarea, select, [contenteditable]');
const isCovered = (): boolean => document.querySelector('[role=dialog], [role=menu], [role=listbox]') !== null;

function chordOf({ key, ctrlKey, metaKey, shiftKey }: KeyboardEvent): string {
  const isLetter = /^[a-z]$/i.test(key); // Other characters may need Shift just to be typed.
  return [(ctrlKey || metaKey) && 'mod', isLetter && shiftKey && 'shift', isLetter ? key.toLowerCase() : key].filter(Boolean).join('+');
}

/** Takes the focus from a field back to the canvas, where the keys work again. */
function leaveField(editor: Editor, field: HTMLElement): void {
  const node = onlyNode(editor.state);
  field.blur();
  if (node) editor.view.focus(node.id);
}

/** Listens for the commands' keys and for the clipboard. It gives the function that stops it. */
export function listenForShortcuts(editor: Editor): () => void {
  const onKey = (event: KeyboardEvent): void => {
    const chord = chordOf(event);
    const isDone = (chord === 'Escape' && (isTyping(event) || isIn(event, '.inspector'))) || (chord === 'Enter' && isIn(event, '.name-input'));
    if (isDone && !isCovered()) return leaveField(editor, event.target as HTMLElement);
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
  // In the capture phase, a list that Escape is about to close is still there to be seen.
  addEventListener('keydown', onKey, { capture: true, signal: listening.signal });
  for (const type of ['copy', 'cut', 'paste'] as const) document.addEventListener(type, onClipboard, listening);
  return () => listening.abort();
}
