import { ReactFlowProvider } from '@xyflow/react';
import { useMemo, type ReactNode } from 'react';
import { GraphView } from '../../graph/GraphView';
import { compare } from '../../model/compare';
import type { Doc } from '../../model/document';
import { legible } from '../../model/layout';
import { t } from '../../wording';
import { useEditor } from '../state/store';
import { Changes } from './Changes';

const words = t.editor.history;

/** With `inFull`, it also lists an added node's settings, and cuts no value short. */
export function Compared({ before, after, inFull }: { before: Doc; after: Doc; inFull?: boolean }): ReactNode {
  const { catalog } = useEditor();
  const comparison = useMemo(() => compare(legible(catalog, before), legible(catalog, after)), [catalog, before, after]);
  const marks = useMemo(
    () => ({
      nodes: new Map([...comparison.nodes].map(([id, { change }]) => [id, { change }])),
      edges: new Map([...comparison.edges].map(([id, change]) => [id, { change }])),
    }),
    [comparison],
  );
  return (
    <div className="compared">
      <div>
        {/* Under the canvas's provider it would share that store, and empty it on closing. */}
        <ReactFlowProvider>
          <GraphView label={words.comparison} catalog={catalog} doc={comparison.union} marks={marks} />
        </ReactFlowProvider>
      </div>
      <div className="padded" tabIndex={0} role="group" aria-label={words.changes}>
        <Changes {...{ catalog, comparison, inFull }} />
      </div>
    </div>
  );
}
