import type { ReactNode } from 'react';
import { Dialog } from '../../ui';
import { t } from '../../wording';
import { commands, keysOf, type CommandId } from '../state/commands';
import { useEditor } from '../state/store';

export function ShortcutsDialog(): ReactNode {
  const rows = [...(Object.keys(commands) as CommandId[]).map((id) => [t.editor.commands[id], keysOf(id)]), ...t.editor.gestures].filter(([, keys]) => keys);
  return (
    <Dialog size="wide" title={t.editor.commands.shortcuts} onClose={useEditor().close}>
      <dl className="shortcuts" tabIndex={0}>
        {rows.map(([name, keys]) => (
          <div key={name}>
            <dt>{name}</dt>
            <dd>
              <kbd>{keys}</kbd>
            </dd>
          </div>
        ))}
      </dl>
    </Dialog>
  );
}
