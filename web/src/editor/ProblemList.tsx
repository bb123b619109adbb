import type { ReactNode } from 'react';
import { nameIn } from '../model/document';
import { isError, type PlacedProblem } from '../model/problems';
import { Icon, Notice, toneIcons } from '../ui';
import { t } from '../wording';
import { Remedies } from './Remedies';
import { useEditor, type Editor } from './state/store';

const toneOf = (problem: PlacedProblem): 'danger' | 'warning' => (isError(problem) ? 'danger' : 'warning');

function goTo(editor: Editor, { node, edge, entry }: PlacedProblem): void {
  editor.close();
  if (node) return editor.show(node, 'settings');
  const { source = '', target = '' } = editor.doc.edges.find(({ id }) => id === edge) ?? {};
  editor.select([], edge ? [edge] : []);
  editor.set({ showsInspector: true, workflowTab: entry ? 'interface' : 'settings' });
  editor.view.reveal([source, target]);
}

/** Errors first. Each leads to the place where it can be mended, and offers its remedies. */
export function ProblemList({ problems }: { problems: PlacedProblem[] }): ReactNode {
  const editor = useEditor();
  return (
    <ul className="plain-list problems">
      {problems
        .toSorted((a, b) => Number(isError(b)) - Number(isError(a)))
        .map((problem, i) => (
          <li key={i}>
            <button type="button" className="list-row" onClick={() => goTo(editor, problem)}>
              <span className="toned" data-tone={toneOf(problem)} role="img" aria-label={t.editor.problems.severities[isError(problem) ? 'error' : 'warning']}>
                <Icon name={toneIcons[toneOf(problem)]} size={16} />
              </span>
              <span className="grow">
                {problem.node && <strong>{nameIn(editor.doc, problem.node)}</strong>} {problem.message} <span className="muted">{problem.hint}</span>
              </span>
              <code className="muted">{problem.code}</code>
            </button>
            <Remedies problem={problem} />
          </li>
        ))}
    </ul>
  );
}

/** Problems, where the thing that has them is shown already. */
export function ProblemNotices({ problems }: { problems: PlacedProblem[] }): ReactNode {
  return problems.map((problem, i) => (
    <Notice key={i} tone={toneOf(problem)}>
      {problem.message} {problem.hint}
    </Notice>
  ));
}
