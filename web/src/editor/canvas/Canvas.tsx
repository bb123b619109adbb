import { Panel, SelectionMode, useReactFlow, type OnEdgesChange, type OnNodesChange } from '@xyflow/react';
import { useCallback, useMemo, useRef, useState, type DragEvent, type MouseEvent, type ReactNode } from 'react';
import { useElements, type CardNode, type WireEdge } from '../../graph/elements';
import { Flow, Overview } from '../../graph/Flow';
import { WireToolsContext } from '../../graph/Wire';
import { splice } from '../../model/connect';
import type { DocEdge, Point } from '../../model/document';
import { grid, moveNodes } from '../../model/layout';
import { measures } from '../../model/shape';
import { ContextMenu, Empty, IconButton } from '../../ui';
import { t } from '../../wording';
import { CommandButton } from '../CommandButton';
import { draggedType } from '../Palette';
import { add } from '../state/actions';
import { commands, menuOf, nodeMenu, type CommandId } from '../state/commands';
import { useCatalog, useDoc, useEditor, useEditorState, type Editor } from '../state/store';
import { useMarks } from './marks';
import { useView } from './view';
import { useWiring } from './wiring';

const snapGrid: [number, number] = [grid, grid];
const multiSelectionKeys = ['Shift', 'Meta', 'Control'];
const tools = (
  <>
    <CommandButton id="arrange" />
    <CommandButton id="find" />
  </>
);

function WireTools({ id }: { id: string }): ReactNode {
  const editor = useEditor();
  const button = (command: CommandId): ReactNode => (
    <IconButton
      small
      tabIndex={-1}
      icon={commands[command].icon}
      label={t.editor.commands[command]}
      onClick={(event) => {
        event.stopPropagation();
        editor.select([], [id]);
        commands[command].run(editor);
      }}
    />
  );
  return (
    <div className="wire-tools nopan">
      {button('insert')}
      {button('remove')}
    </div>
  );
}

function edgeUnder(editor: Editor, { clientX, clientY }: { clientX: number; clientY: number }): DocEdge | undefined {
  const id = document.elementsFromPoint(clientX, clientY).map((element) => element.closest<SVGElement>('.react-flow__edge')?.dataset.id).find(Boolean);
  return editor.doc.edges.find((edge) => edge.id === id);
}

function reselect(selected: ReadonlySet<string>, changes: { id: string; selected: boolean }[]): Set<string> {
  const next = new Set(selected);
  for (const change of changes) next[change.selected ? 'add' : 'delete'](change.id);
  return next;
}

/** Marks the selected elements, and keeps the identity of each that stays selected. */
function useSelected<T extends CardNode | WireEdge>(elements: T[], ids: ReadonlySet<string>): T[] {
  const [twins] = useState(() => new WeakMap<T, T>());
  return useMemo(
    () =>
      elements.map((element) => {
        if (!ids.has(element.id)) return element;
        const twin = twins.get(element) ?? { ...element, selected: true };
        twins.set(element, twin);
        return twin;
      }),
    [twins, elements, ids],
  );
}

export function Canvas(): ReactNode {
  const [editor, doc, flow] = [useEditor(), useDoc(), useReactFlow()];
  const selection = useEditorState((state) => state.selection);
  const frame = useRef<HTMLDivElement>(null);
  const pointer = useView(frame);
  const { wire, handlers } = useWiring();
  const elements = useElements(useCatalog(), doc, useMarks(wire));

  // A drag reaches the document, and its history, only when it ends.
  const [dragged, setDragged] = useState<ReadonlyMap<string, Point>>();
  const placed = useSelected(elements.nodes, selection.nodes);
  const nodes = useMemo(() => (dragged ? placed.map((node) => (dragged.has(node.id) ? { ...node, position: dragged.get(node.id) ?? node.position, dragging: true } : node)) : placed), [placed, dragged]);

  const onNodesChange: OnNodesChange<CardNode> = useCallback(
    (changes) => {
      const [selections, moves] = [changes.getByType('select'), changes.getByType('position')];
      if (selections.length > 0) editor.select(reselect(editor.state.selection.nodes, selections), editor.state.selection.edges);
      if (moves.length === 0) return;
      const positions = new Map(moves.flatMap(({ id, position }) => (position ? [[id, position] as const] : [])));
      const isDragging = moves.some((move) => move.dragging);
      setDragged(isDragging ? positions : undefined);
      if (!isDragging) editor.edit((current) => moveNodes(current, positions));
    },
    [editor],
  );
  const onEdgesChange: OnEdgesChange<WireEdge> = useCallback(
    (changes) => editor.select(editor.state.selection.nodes, reselect(editor.state.selection.edges, changes.getByType('select'))),
    [editor],
  );
  /** A node with no edges that is let go over an edge goes into it. */
  const onNodeDragStop = useCallback(
    (event: globalThis.MouseEvent | TouchEvent, { id }: CardNode, all: CardNode[]) => {
      const isLoose = all.length === 1 && !editor.doc.edges.some((edge) => edge.source === id || edge.target === id);
      const edge = isLoose && 'clientX' in event ? edgeUnder(editor, event) : undefined;
      if (edge) editor.edit((current) => splice(editor.catalog, current, edge, id) ?? current);
    },
    [editor],
  );
  const onInit = useCallback(() => editor.view.fit(true), [editor]);
  /** A press on one of several selected nodes keeps them all, for a drag. A click means that one. */
  const onNodeClick = useCallback(({ shiftKey, ctrlKey, metaKey }: MouseEvent, { id }: CardNode) => shiftKey || ctrlKey || metaKey || editor.select([id]), [editor]);
  const onNodeDoubleClick = useCallback(() => editor.set({ showsInspector: true }), [editor]);

  const onDrop = (event: DragEvent): void => {
    const type = editor.catalog.types.get(event.dataTransfer.getData(draggedType));
    if (!type) return;
    event.preventDefault();
    const { x, y } = flow.screenToFlowPosition({ x: event.clientX, y: event.clientY });
    add(editor, type, { at: { x: x - measures.width / 2, y: y - measures.header / 2 }, edge: edgeUnder(editor, event) });
  };
  const selectTarget = (event: MouseEvent): void => {
    const idIn = (selector: string): string | undefined => (event.target as Element).closest<HTMLElement>(selector)?.dataset.id;
    const [node, edge] = [idIn('.react-flow__node'), idIn('.react-flow__edge')];
    if (node ? !selection.nodes.has(node) : !(event.target as Element).closest('.react-flow__nodesselection')) editor.select(node ? [node] : [], edge ? [edge] : []);
  };
  const menu = (): (CommandId | 'separator')[] => {
    const { nodes, edges } = editor.state.selection;
    return nodes.size > 0 ? nodeMenu : edges.size > 0 ? ['insert', 'remove'] : ['add', 'note', 'paste', 'separator', 'selectAll', 'arrange', 'fit'];
  };

  return (
    <ContextMenu items={() => menuOf(editor, menu())}>
      <div
        ref={frame}
        className="canvas"
        {...pointer}
        onContextMenuCapture={selectTarget}
        onDragOver={(event) => event.dataTransfer.types.includes(draggedType) && event.preventDefault()}
        onDrop={onDrop}
        onDoubleClick={(event) => (event.target as Element).matches('.react-flow__pane') && commands.add.run(editor)}
      >
        <WireToolsContext value={WireTools}>
          <Flow
            aria-label={t.editor.canvas}
            {...{ nodes, onNodesChange, onEdgesChange, onInit, onNodeDragStop, onNodeClick, onNodeDoubleClick, snapGrid, tools }}
            {...handlers}
            edges={useSelected(elements.edges, selection.edges)}
            snapToGrid
            panOnScroll
            connectOnClick={false}
            connectionRadius={16}
            selectionMode={SelectionMode.Partial}
            multiSelectionKeyCode={multiSelectionKeys}
          >
            <Panel position="top-left" className="canvas-tools">
              <CommandButton id="palette" />
              <CommandButton id="add" />
              <CommandButton id="note" />
            </Panel>
            {doc.nodes.length > 0 && <Overview />}
          </Flow>
        </WireToolsContext>
        {doc.nodes.length === 0 && (
          <Empty icon="mdi:sitemap-outline" title={t.editor.empty.title} hint={t.editor.empty.hint}>
            <CommandButton id="add" named kind="primary" />
            <CommandButton id="import" named />
          </Empty>
        )}
      </div>
    </ContextMenu>
  );
}
