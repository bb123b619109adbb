import './inspector.css';
import type { ReactNode } from 'react';
import { NodeIcon } from '../../graph/NodeCard';
import { can, typeOf } from '../../model/catalog';
import { endOf, kindOf, nameIn, sides, titleOf, type DocEdge, type DocNode } from '../../model/document';
import { renameNode } from '../../model/edits';
import { portAt } from '../../model/ports';
import { Empty, Icon, IconButton, Menu, Tabs } from '../../ui';
import { t } from '../../wording';
import { CommandButton } from '../CommandButton';
import { ProblemNotices } from '../ProblemList';
import { menuOf, nodeMenu, nodeNameField } from '../state/commands';
import { onlyNode, useCatalog, useDoc, useEditor, useEditorState } from '../state/store';
import { NameInput } from '../Toolbar';
import { Interface } from './Interface';
import { NodeData } from './NodeData';
import { NodePorts } from './NodePorts';
import { NodeSettings } from './NodeSettings';
import { WorkflowSettings } from './WorkflowSettings';

const words = t.editor.inspector;

function NodePanel({ node }: { node: DocNode }): ReactNode {
  const [editor, catalog] = [useEditor(), useCatalog()];
  const tab = useEditorState((state) => state.nodeTab);
  const type = typeOf(catalog, node);
  const isNote = can(type, 'is_note');
  const tabs = [
    { id: 'settings', label: words.tabs.settings, content: <NodeSettings node={node} /> },
    { id: 'ports', label: words.tabs.ports, content: <NodePorts node={node} /> },
    { id: 'data', label: words.tabs.data, content: <NodeData node={node} /> },
  ] as const;
  return (
    <>
      <div className="inspector-head">
        <NodeIcon catalog={catalog} node={node} />
        <div className="grow">
          <NameInput id={nodeNameField} aria-label={words.nodeName} value={titleOf(node)} onRename={(name) => editor.type((doc) => renameNode(catalog, doc, node.id, name))} />
          <p className="muted small truncate">{words.identity(type?.name, node.id)}</p>
        </div>
        {!isNote && <CommandButton id="runNode" />}
        <Menu items={menuOf(editor, nodeMenu)} trigger={<IconButton icon="mdi:dots-horizontal" label={words.nodeActions} />} />
      </div>
      <Tabs label={words.nodeParts} tabs={tabs.slice(0, isNote ? 1 : undefined)} value={isNote ? 'settings' : tab} onChange={(nodeTab) => editor.set({ nodeTab })} />
    </>
  );
}

function Head({ icon, title, hint }: { icon: string; title: string; hint: string }): ReactNode {
  return (
    <div className="inspector-head ruled">
      <span className="type-icon">
        <Icon name={icon} />
      </span>
      <div className="grow">
        <h2>{title}</h2>
        <p className="muted small">{hint}</p>
      </div>
    </div>
  );
}

function EdgePanel({ edge }: { edge: DocEdge }): ReactNode {
  const [editor, catalog, doc] = [useEditor(), useCatalog(), useDoc()];
  const problems = useEditorState((state) => state.problems);
  return (
    <>
      <Head icon="mdi:vector-line" title={t.graph.edgeKinds[kindOf(edge)]} hint={words.edgeHints[kindOf(edge)]} />
      <div className="stack padded">
        <ProblemNotices problems={problems.filter((problem) => problem.edge === edge.id)} />
        {sides.toReversed().map((side) => {
          const end = endOf(edge, side);
          return (
            <p key={side}>
              <span className="muted edge-end">{words.ends[side]}</span>
              <button type="button" className="link" onClick={() => editor.show(end.node)}>
                {t.editor.picker.port(nameIn(doc, end.node), portAt(catalog, doc, side, end).name)}
              </button>
            </p>
          );
        })}
        <div className="row">
          <CommandButton id="insert" named />
          <CommandButton id="remove" named />
        </div>
      </div>
    </>
  );
}

function WorkflowPanel(): ReactNode {
  const editor = useEditor();
  return (
    <>
      <Head icon="mdi:sitemap-outline" title={t.editor.workflow.title} hint={t.editor.workflow.hint} />
      <Tabs
        label={t.editor.workflow.title}
        value={useEditorState((state) => state.workflowTab)}
        onChange={(workflowTab) => editor.set({ workflowTab })}
        tabs={[
          { id: 'interface', label: words.tabs.interface, content: <Interface /> },
          { id: 'settings', label: words.tabs.settings, content: <WorkflowSettings /> },
        ]}
      />
    </>
  );
}

/** Shows what is selected, or else the workflow as a whole. */
export function Inspector(): ReactNode {
  const { nodes, edges } = useEditorState((state) => state.selection);
  const node = useEditorState(onlyNode);
  const edge = useEditorState((state) => (nodes.size === 0 && edges.size === 1 ? state.history.doc.edges.find(({ id }) => edges.has(id)) : undefined));
  const several = (
    <Empty icon="mdi:select-group" title={nodes.size > 0 ? words.several(nodes.size) : words.severalEdges(edges.size)} hint={nodes.size > 0 ? words.severalHint : ''}>
      <CommandButton id="duplicate" named />
      <CommandButton id="copy" named />
      <CommandButton id="remove" named />
    </Empty>
  );
  return (
    <aside className="inspector" aria-label={words.title}>
      {node ? <NodePanel key={node.id} node={node} /> : edge ? <EdgePanel edge={edge} /> : nodes.size + edges.size > 0 ? several : <WorkflowPanel />}
    </aside>
  );
}
