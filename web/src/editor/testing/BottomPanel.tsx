import { useEffect, type ReactNode } from 'react';
import { ApiError } from '../../api/request';
import { useLiveRun } from '../../api/runs';
import { Badge, Empty, IconButton, Loaded, Tabs, toastError } from '../../ui';
import { formatNumber, t } from '../../wording';
import { CommandButton } from '../CommandButton';
import { ProblemList } from '../ProblemList';
import { useEditor, useEditorState } from '../state/store';
import { learnFrom } from './outputs';
import { RunActions, RunReport } from './RunReport';

/** The problems, and the test run, which it follows even while it is closed. */
export function BottomPanel(): ReactNode {
  const editor = useEditor();
  const panel = useEditorState((state) => state.panel);
  const problems = useEditorState((state) => state.problems);
  const runId = useEditorState((state) => state.runId);
  const query = useLiveRun(runId);
  const { data: run, error } = query;
  useEffect(() => {
    if (run && !['pending', 'running'].includes(run.status)) learnFrom(editor, run).catch(toastError);
  }, [editor, run]);
  useEffect(() => {
    if (error instanceof ApiError && error.status === 404) editor.set({ runId: undefined }); // Old runs are deleted.
  }, [editor, error]);
  if (!panel) return null;

  const report = runId ? (
    <Loaded query={query}>{(loaded) => <RunReport run={loaded} />}</Loaded>
  ) : (
    <Empty icon="mdi:play-outline" title={t.editor.test.none} hint={t.editor.test.noneHint}>
      <CommandButton id="test" named />
    </Empty>
  );
  const problemsLabel = (
    <>
      {t.editor.problems.title}
      {problems.length > 0 && <Badge>{formatNumber(problems.length)}</Badge>}
    </>
  );
  const list = problems.length > 0 ? <ProblemList problems={problems} /> : <Empty icon="mdi:check" title={t.editor.problems.none} hint={t.editor.problems.noneHint} />;
  return (
    <section className="bottom-panel" aria-label={t.editor.test.panel}>
      <Tabs
        label={t.editor.test.panel}
        value={panel}
        onChange={(id) => editor.set({ panel: id })}
        tabs={[
          { id: 'test', label: t.editor.test.title, content: report },
          { id: 'problems', label: problemsLabel, content: list },
        ]}
        end={
          <>
            {panel === 'test' && run && <RunActions run={run} />}
            <IconButton small icon="mdi:close" label={t.editor.test.close} onClick={() => editor.set({ panel: undefined })} />
          </>
        }
      />
    </section>
  );
}
