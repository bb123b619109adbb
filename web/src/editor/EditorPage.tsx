import './editor.css';
import { useQuery } from '@tanstack/react-query';
import { ReactFlowProvider } from '@xyflow/react';
import { lazy, Suspense, useEffect, useState, type ReactNode } from 'react';
import { Link, useParams, useSearchParams } from 'wouter';
import { fetchCatalog } from '../api/catalog';
import { ApiError } from '../api/request';
import { useMay } from '../api/session';
import { historyOf } from '../model/history';
import { legible } from '../model/layout';
import { Empty, Loaded, toast } from '../ui';
import { t } from '../wording';
import { Canvas } from './canvas/Canvas';
import { Dialogs } from './dialogs/Dialogs';
import { Inspector } from './inspector/Inspector';
import { Palette } from './Palette';
import { keepChecking, verdictOn } from './state/checking';
import { autosave, isUnsaved, openDraft } from './state/saving';
import { listenForShortcuts } from './state/shortcuts';
import { Editor, EditorContext, useEditorState } from './state/store';
import { openTesting } from './testing/actions';
import { BottomPanel } from './testing/BottomPanel';
import { SaveNotice, Toolbar } from './Toolbar';
import { Viewer } from './Viewer';

const Assistant = lazy(() => import('./assistant/Assistant'));
const Playground = lazy(() => import('./testing/Playground'));

interface Opened {
  editor: Editor;
  name: string;
}

async function open(id: string, run: string | null): Promise<Opened> {
  const [types, { name, state }, testing] = await Promise.all([fetchCatalog(), openDraft(id), openTesting(id, run)]);
  const verdict = await verdictOn(types, state.history.doc);
  if (state.history.doc !== state.saved.doc) return { name, editor: new Editor({ ...verdict, ...state, ...testing }) };
  // Making it legible is no edit, so looking at a workflow saves nothing.
  const doc = legible(verdict.catalog, state.saved.doc);
  return { name, editor: new Editor({ ...verdict, saved: { ...state.saved, doc }, history: historyOf(doc), ...testing }) };
}

export default function EditorPage(): ReactNode {
  const { id = '' } = useParams();
  return useMay()('edit') ? <Editing id={id} /> : <Viewer id={id} />;
}

function Editing({ id }: { id: string }): ReactNode {
  const [search] = useSearchParams();
  const [visit] = useState(Math.random);
  const query = useQuery({ queryKey: ['editor', id, visit], queryFn: () => open(id, search.get('run')), staleTime: 'static', gcTime: 0 });
  if (query.error instanceof ApiError && query.error.status === 404) {
    return (
      <Empty icon="mdi:map-marker-question-outline" title={t.editor.notFound} hint={t.editor.notFoundHint}>
        <Link href="/" className="button primary">
          {t.shell.toWorkflows}
        </Link>
      </Empty>
    );
  }
  return <Loaded query={query}>{(opened) => <OpenEditor {...opened} />}</Loaded>;
}

function OpenEditor({ editor, name }: Opened): ReactNode {
  useEffect(() => {
    if (isUnsaved(editor.state)) toast(t.editor.saving.recovered, 'accent');
    const stops = [autosave(editor, name), keepChecking(editor), listenForShortcuts(editor)];
    return () => stops.forEach((stop) => stop());
  }, [editor, name]);
  return (
    <EditorContext value={editor}>
      <ReactFlowProvider>
        <div className="editor">
          <Toolbar />
          <SaveNotice />
          <Workspace />
        </div>
      </ReactFlowProvider>
      <Dialogs />
    </EditorContext>
  );
}

function Workspace(): ReactNode {
  const showsPalette = useEditorState((state) => state.showsPalette);
  const side = useEditorState((state) => state.side);
  const showsInspector = useEditorState((state) => state.showsInspector);
  return (
    <div className="workspace">
      {showsPalette && <Palette />}
      <main>
        <Canvas />
        <BottomPanel />
      </main>
      {showsInspector && <Inspector />}
      <Suspense>{side === 'chat' ? <Playground /> : side === 'assistant' && <Assistant />}</Suspense>
    </div>
  );
}
