import { useMemo, type ReactNode } from 'react';
import { useWithPorts } from '../api/ports';
import type { Catalog } from '../model/catalog';
import type { Doc } from '../model/document';
import { legible } from '../model/layout';
import { useElements, type Marks } from './elements';
import { Flow } from './Flow';

interface GraphViewProps {
  label: string;
  catalog: Catalog;
  doc: Doc;
  /** Keep it the same object for as long as it says the same. For a run, see `marksOfRun`. */
  marks: Marks;
  selected?: string;
  onSelect?: (node: string | undefined) => void;
}

/** Draws a workflow, read-only. It fills its parent, which needs a height. */
export function GraphView({ label, catalog: types, doc, marks, selected, onSelect }: GraphViewProps): ReactNode {
  const catalog = useWithPorts(types, doc);
  const { nodes, edges } = useElements(catalog, useMemo(() => legible(catalog, doc), [catalog, doc]), marks);
  return (
    <Flow
      fitView
      aria-label={label}
      className="read-only"
      nodes={useMemo(() => nodes.map((node) => (node.id === selected ? { ...node, selected: true } : node)), [nodes, selected])}
      edges={edges}
      nodesDraggable={false}
      nodesConnectable={false}
      edgesFocusable={false}
      onNodesChange={(changes) => {
        const selections = changes.getByType('select');
        if (selections.length > 0) onSelect?.(selections.find((change) => change.selected)?.id);
      }}
    />
  );
}
