import type { ReactNode } from 'react';
import { NewCredential } from '../inspector/Credential';
import { useEditorState } from '../state/store';
import { PinDialog } from '../testing/PinDialog';
import { TestDialog } from '../testing/TestDialog';
import { ConflictDialog } from './ConflictDialog';
import { HistoryDialog } from './HistoryDialog';
import { AddDialog, ConnectDialog, FindDialog } from './pickers';
import { PublishDialog } from './PublishDialog';
import { ShortcutsDialog } from './ShortcutsDialog';
import { ExportDialog, ImportDialog } from './transfer';

const plain = { find: FindDialog, publish: PublishDialog, history: HistoryDialog, import: ImportDialog, export: ExportDialog, shortcuts: ShortcutsDialog, conflict: ConflictDialog };

export function Dialogs(): ReactNode {
  const dialog = useEditorState((state) => state.dialog);
  if (!dialog) return null;
  switch (dialog.kind) {
    case 'add':
      return <AddDialog {...dialog} />;
    case 'connect':
      return <ConnectDialog node={dialog.node} />;
    case 'credential':
      return <NewCredential {...dialog} />;
    case 'pin':
      return <PinDialog node={dialog.node} />;
    case 'test':
      return <TestDialog upTo={dialog.upTo} manner={dialog.manner} />;
    default: {
      const Shown = plain[dialog.kind];
      return <Shown />;
    }
  }
}
