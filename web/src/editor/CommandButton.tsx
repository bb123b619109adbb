import type { ReactNode } from 'react';
import { Button, IconButton } from '../ui';
import { t } from '../wording';
import { commands, keysOf, type CommandId } from './state/commands';
import { useEditor, useEditorState } from './state/store';

interface CommandButtonProps {
  id: CommandId;
  /** Shows the command's name, and not only its icon. */
  named?: boolean;
  kind?: 'primary';
  small?: boolean;
  pressed?: boolean;
}

export function CommandButton({ id, named, pressed, ...look }: CommandButtonProps): ReactNode {
  const editor = useEditor();
  const { icon, when, run } = commands[id];
  const shared = { ...look, icon, disabled: useEditorState((state) => when?.(state) === false), onClick: () => void run(editor) };
  return named ? <Button {...shared}>{t.editor.commands[id]}</Button> : <IconButton {...shared} label={t.editor.commands[id]} keys={keysOf(id)} aria-pressed={pressed} />;
}
