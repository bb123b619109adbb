import type { ReactNode } from 'react';
import { PortDot } from '../../graph/NodeCard';
import { laneName } from '../../model/catalog';
import { removeEdges } from '../../model/connect';
import { endOf, nameIn, opposite, sides, updateNode, withMember, type DocNode, type Side } from '../../model/document';
import { addToInterface, isInInterface } from '../../model/edits';
import { carriesValue, portAt, portNamed, portsOf, setExposed, type Port } from '../../model/ports';
import { compactPath, isCompact } from '../../model/shape';
import { Icon, IconButton, toast } from '../../ui';
import { t } from '../../wording';
import { spotBeside } from '../state/actions';
import { useCatalog, useDoc, useEditor } from '../state/store';

const words = t.editor.ports;

function PortRow({ node, side, port }: { node: DocNode; side: Side; port: Port }): ReactNode {
  const [editor, catalog, doc] = [useEditor(), useCatalog(), useDoc()];
  const end = { node: node.id, port: port.id };
  const edges = doc.edges.filter((edge) => endOf(edge, side).node === node.id && portNamed([port], endOf(edge, side).port));
  const lane = laneName(catalog, port.lane);
  const isPublic = isInInterface(doc, side, end);
  const isInUse = port.exposed && (edges.length > 0 || isPublic);
  const publish = (): void => {
    editor.edit((current) => addToInterface(catalog, current, side, end));
    toast(words.published[side](port.name));
  };
  return (
    <li>
      <div className="port-row">
        <label className="row grow" title={isInUse ? words.inUse : port.description}>
          <input type="checkbox" checked={port.exposed} disabled={isInUse || port.origin !== 'declared'} onChange={({ target }) => editor.edit((current) => setExposed(catalog, current, side, end, target.checked))} />
          <PortDot catalog={catalog} lane={port.lane} />
          <span className="truncate">{port.name}</span>
          {lane !== port.name && <span className="muted small">{lane}</span>}
        </label>
        {carriesValue(port) && <IconButton small icon={side === 'inputs' ? 'mdi:import' : 'mdi:export'} label={words.publish[side](port.name)} aria-pressed={isPublic} disabled={isPublic} onClick={publish} />}
        <IconButton small icon="mdi:vector-line" label={words.connect(port.name)} onClick={() => editor.open({ kind: 'add', offersPorts: true, placement: { at: spotBeside(editor, node.id, side), wire: { side, end } } })} />
      </div>
      {edges.map((edge) => {
        const far = endOf(edge, opposite(side));
        const name = t.editor.picker.port(nameIn(doc, far.node), portAt(catalog, doc, opposite(side), far).name);
        return (
          <div key={edge.id} className="port-row port-edge muted small">
            <Icon name={side === 'inputs' ? 'mdi:arrow-left' : 'mdi:arrow-right'} size={14} />
            <span className="grow truncate">{name}</span>
            <IconButton small icon="mdi:close" label={words.disconnect(name)} onClick={() => editor.edit((current) => removeEdges(current, ({ id }) => id === edge.id))} />
          </div>
        );
      })}
    </li>
  );
}

/** Shows, hides, connects and publishes a node's ports, all without a pointer. */
export function NodePorts({ node }: { node: DocNode }): ReactNode {
  const [editor, catalog] = [useEditor(), useCatalog()];
  const setCompact = (isOn: boolean): void => editor.edit((doc) => updateNode(doc, node.id, (current) => withMember(current, compactPath, isOn)));
  return (
    <div className="fields padded">
      <p className="muted small">{words.hint}</p>
      {sides.map((side) => {
        const ports = portsOf(catalog, node, side);
        return (
          <section key={side} aria-label={words[side]}>
            <h2 className="section-title">{words[side]}</h2>
            {ports.length === 0 && <p className="muted">{words.none}</p>}
            <ul className="plain-list">
              {ports.map((port) => (
                <PortRow key={port.id} {...{ node, side, port }} />
              ))}
            </ul>
          </section>
        );
      })}
      <label className="row">
        <input type="checkbox" checked={isCompact(node)} onChange={(event) => setCompact(event.target.checked)} />
        {words.compact}
      </label>
    </div>
  );
}
