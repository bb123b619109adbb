import { useMemo } from 'react';
import { useRun } from '../../api/runs';
import { handleId, type EdgeMark, type Marks, type NodeMark } from '../../graph/elements';
import { marksOfRun } from '../../graph/runMarks';
import { inOrder, refusalOf } from '../../model/connect';
import { opposite } from '../../model/document';
import { isError } from '../../model/problems';
import { shapesOf } from '../../model/shape';
import { useEditor, useEditorState } from '../state/store';
import type { Wire } from './wiring';

/** What the canvas shows besides the document: the run, pins, problems, and where a wire cannot go. */
export function useMarks(wire: Wire | undefined): Marks {
  const editor = useEditor();
  const problems = useEditorState((state) => state.problems);
  const pins = useEditorState((state) => state.pins);
  const run = useRun(useEditorState((state) => state.runId)).data;
  return useMemo(() => {
    const nodes = new Map<string, NodeMark>(run && marksOfRun(run).nodes);
    const edges = new Map<string, EdgeMark>();
    const mark = (id: string, more: NodeMark): unknown => nodes.set(id, { ...nodes.get(id), ...more });
    for (const id of pins.keys()) mark(id, { pinned: true });
    for (const problem of problems.toSorted((a, b) => Number(isError(a)) - Number(isError(b)))) {
      const { node, edge, message } = problem;
      const tone = isError(problem) ? 'danger' : 'warning';
      if (edge) edges.set(edge, { problem: { tone, message } });
      if (node) mark(node, { problems: { tone, messages: [message, ...(nodes.get(node)?.problems?.messages ?? [])] } });
    }
    if (wire) {
      const { catalog, doc } = editor;
      const far = opposite(wire.side);
      for (const [node, shape] of shapesOf(catalog, doc)) {
        const unfit = shape[far].filter((port) => refusalOf(catalog, doc, ...inOrder(wire.side, wire.end, { node, port: port.id })));
        if (unfit.length > 0) mark(node, { unfit: unfit.map((port) => handleId(far, port.id)) });
      }
    }
    return { nodes, edges };
  }, [editor, problems, pins, run, wire]);
}
