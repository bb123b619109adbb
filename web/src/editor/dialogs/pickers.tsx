import { useMemo, type ReactNode } from 'react';
import { NodeIcon, PortDot, TypeIcon } from '../../graph/NodeCard';
import { stringify } from '../../json';
import { laneName, typeColor, typeOf } from '../../model/catalog';
import { attach, bestPort, inOrder, refusalOf } from '../../model/connect';
import { configOf, findNode, nameIn, opposite, titleOf } from '../../model/document';
import { newNode, wireIn, type Placement } from '../../model/edits';
import { carriesValue, portAt, portsOf } from '../../model/ports';
import { shelvesOf, textsOfType } from '../../model/search';
import { t } from '../../wording';
import { add, join, spotBeside } from '../state/actions';
import { useEditor, type Editor } from '../state/store';
import { Picker, type Choice } from './Picker';

const words = t.editor.picker;

/** The node types that fit. Those that a wire can only trigger come last. */
function newNodes(editor: Editor, placement: Placement): Choice[] {
  const { catalog, doc } = editor;
  const { wire } = placement;
  const hasValue = wire && carriesValue(portAt(catalog, doc, wire.side, wire.end));
  // What starts a workflow seldom follows another node.
  const isLate = ({ category }: { category: { name: string } }): number => Number(category.name === 'inputs' && (wire ? wire.side === 'outputs' : placement.edge !== undefined));
  const choices = shelvesOf(catalog).toSorted((a, b) => isLate(a) - isLate(b)).flatMap(({ category, types }) =>
    types.flatMap((type): Choice[] => {
      const node = newNode(doc, type, placement.at);
      if ((wire ?? placement.edge) && (type.capabilities.includes('is_note') || !wireIn(catalog, doc, node, placement))) return [];
      const port = wire && attach(catalog, { ...doc, nodes: [...doc.nodes, node] }, wire.side, wire.end, node.id)?.port;
      const takesValue = port && carriesValue(port);
      const group = hasValue && !takesValue && !type.capabilities.includes('joins_inputs') ? words.onlyTriggered : category.label;
      const icon = <TypeIcon icon={type.icon} color={typeColor(catalog, type)} />;
      return [{ key: type.id, group, icon, name: type.name, detail: type.description, note: takesValue ? port.name : undefined, texts: textsOfType(type), pick: () => add(editor, type, placement) }];
    }),
  );
  return choices.toSorted((a, b) => Number(a.group === words.onlyTriggered) - Number(b.group === words.onlyTriggered));
}

/** The ports in the workflow that fit a wire, each node's best first. */
function existingPorts(editor: Editor, { side, end }: NonNullable<Placement['wire']>): Choice[] {
  const { catalog, doc } = editor;
  return doc.nodes.flatMap((node) => {
    const best = bestPort(catalog, doc, side, end, node.id) && attach(catalog, doc, side, end, node.id)?.port;
    if (!best) return [];
    const others = portsOf(catalog, node, opposite(side)).filter((port) => port.exposed && port.id !== best.id && !refusalOf(catalog, doc, ...inOrder(side, end, { node: node.id, port: port.id })));
    return [best, ...others].map((port) => ({
      key: stringify([node.id, port.id]),
      group: words.inWorkflow,
      icon: <NodeIcon catalog={catalog} node={node} />,
      name: words.port(titleOf(node), port.name),
      note: port.id === 'loop_back' ? words.closesLoop : laneName(catalog, port.lane),
      pick: () => join(editor, side, end, port === best ? node.id : { node: node.id, port: port.id }),
    }));
  });
}

export function AddDialog({ placement, offersPorts }: { placement: Placement; offersPorts?: boolean }): ReactNode {
  const editor = useEditor();
  const { wire, edge } = placement;
  const choices = useMemo(() => [...(wire && offersPorts ? existingPorts(editor, wire) : []), ...newNodes(editor, placement)], [editor, placement, wire, offersPorts]);
  const title = wire ? words.connectFrom(words.port(nameIn(editor.doc, wire.end.node), portAt(editor.catalog, editor.doc, wire.side, wire.end).name)) : t.editor.commands[edge ? 'insert' : 'add'];
  return <Picker title={title} choices={choices} onClose={editor.close} />;
}

export function ConnectDialog({ node: id }: { node: string }): ReactNode {
  const editor = useEditor();
  const { catalog, doc } = editor;
  const node = findNode(doc, id);
  const choices = (['outputs', 'inputs'] as const).flatMap((side) =>
    (node ? portsOf(catalog, node, side) : [])
      .toSorted((a, b) => Number(b.exposed) - Number(a.exposed))
      .map(
        (port): Choice => ({
          key: `${side} ${port.id}`,
          group: t.editor.ports[side],
          icon: <PortDot catalog={catalog} lane={port.lane} />,
          name: port.name,
          detail: port.description,
          note: laneName(catalog, port.lane),
          pick: () => editor.open({ kind: 'add', offersPorts: true, placement: { at: spotBeside(editor, id, side), wire: { side, end: { node: id, port: port.id } } } }),
        }),
      ),
  );
  return <Picker title={words.whichPort(nameIn(doc, id))} choices={choices} onClose={editor.close} />;
}

export function FindDialog(): ReactNode {
  const editor = useEditor();
  const { catalog, doc } = editor;
  const choices = doc.nodes.map((node): Choice => {
    const detail = typeOf(catalog, node)?.name ?? '';
    const pick = (): void => {
      editor.show(node.id);
      editor.view.focus(node.id);
    };
    return { key: node.id, group: '', icon: <NodeIcon catalog={catalog} node={node} />, name: titleOf(node), detail, texts: [detail, node.id, stringify(Object.values(configOf(node)))], pick };
  });
  return <Picker title={t.editor.commands.find} choices={choices} onClose={editor.close} />;
}
