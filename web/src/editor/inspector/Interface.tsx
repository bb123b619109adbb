import { useMemo, type ReactNode } from 'react';
import { Field } from '../../form/Field';
import { asText, withKey, type JsonObject } from '../../json';
import type { Catalog } from '../../model/catalog';
import { bindingOf, edgesAt, interfaceOf, sameEnd, sides, titleOf, withBinding, withInterface, type Doc, type End, type Side } from '../../model/document';
import { addToInterface, isInInterface, setInterfaceEntry } from '../../model/edits';
import { carriesValue, portsOf } from '../../model/ports';
import { Button, IconButton } from '../../ui';
import { t } from '../../wording';
import { ProblemNotices } from '../ProblemList';
import { useCatalog, useDoc, useEditor, useEditorState } from '../state/store';

const words = t.editor.workflow;
const unbound: End = { node: '', port: '' };

interface Binding {
  end: End;
  name: string;
  exposed: boolean;
}

function bindingsIn(catalog: Catalog, doc: Doc, side: Side): Binding[] {
  return doc.nodes.flatMap((node) =>
    portsOf(catalog, node, side)
      .filter(carriesValue)
      .map((port) => ({ end: { node: node.id, port: port.id }, name: t.editor.picker.port(titleOf(node), port.name), exposed: port.exposed })),
  );
}

function Entry({ side, index, entry, bindings }: { side: Side; index: number; entry: JsonObject; bindings: Binding[] }): ReactNode {
  const [editor, catalog] = [useEditor(), useCatalog()];
  const problems = useEditorState((state) => state.problems).filter((problem) => problem.entry?.side === side && problem.entry.index === index);
  const put = (next: JsonObject): void => editor.type((doc) => setInterfaceEntry(catalog, doc, side, index, next));
  const bound = bindingOf(entry);
  const chosen = bindings.findIndex(({ end }) => sameEnd(end, bound));
  const label = words.entry[side](index + 1);
  return (
    <div className="port-entry boxed" role="group" aria-label={label}>
      <div className="tools">
        <input className="input mono" aria-label={words.entryName} autoComplete="off" placeholder={words.entryName} value={asText(entry.id)} onChange={({ target }) => put(withKey(entry, 'id', target.value))} />
        {side === 'inputs' && (
          <label className="row small required">
            <input type="checkbox" checked={entry.required === true} onChange={({ target }) => put(withKey(entry, 'required', target.checked || undefined))} />
            {words.required}
          </label>
        )}
        <IconButton small icon="mdi:close" label={t.form.remove(label)} onClick={() => editor.edit((doc) => withInterface(doc, side, interfaceOf(doc, side).toSpliced(index, 1)))} />
      </div>
      <div className="labelled">
        <Field label={words.binding[side]}>
          {({ id }) => (
            <select id={id} className="input" value={chosen < 0 && bound.node ? 'lost' : chosen} onChange={({ target }) => put(withBinding(entry, bindings[Number(target.value)]?.end ?? unbound))}>
              {chosen < 0 && bound.node && <option value="lost">{t.editor.picker.port(bound.node, bound.port)}</option>}
              <option value={-1}>{side === 'inputs' ? words.onlyTags : t.form.unset}</option>
              {bindings.map(({ name }, i) => (
                <option key={i} value={i}>
                  {name}
                </option>
              ))}
            </select>
          )}
        </Field>
        <Field label={words.entryDescription}>
          {({ id }) => <input id={id} className="input" autoComplete="off" value={asText(entry.description)} onChange={({ target }) => put(withKey(entry, 'description', target.value || undefined))} />}
        </Field>
      </div>
      <ProblemNotices problems={problems} />
    </div>
  );
}

function Entries({ side }: { side: Side }): ReactNode {
  const [editor, catalog, doc] = [useEditor(), useCatalog(), useDoc()];
  const bindings = useMemo(() => bindingsIn(catalog, doc, side), [catalog, doc, side]);
  /** A new entry takes the first input, or the last output, that nothing uses yet. */
  const add = (): void => {
    const isFree = ({ end, exposed }: Binding): boolean => exposed && edgesAt(doc, side, end).length === 0 && !isInInterface(doc, side, end);
    const guess = side === 'inputs' ? bindings.find(isFree) : (bindings.findLast(isFree) ?? bindings[0]);
    editor.edit((current) => addToInterface(catalog, current, side, guess?.end ?? unbound));
  };
  return (
    <section className="stack tight" aria-label={t.editor.ports[side]}>
      <div>
        <h2 className="section-title">{t.editor.ports[side]}</h2>
        <p className="muted small">{side === 'inputs' ? words.inputsHint : bindings.length > 0 ? words.outputsHint : words.noOutputs}</p>
      </div>
      {interfaceOf(doc, side).map((entry, index) => (
        <Entry key={index} {...{ side, index, entry, bindings }} />
      ))}
      <div>
        <Button small icon="mdi:plus" disabled={side === 'outputs' && bindings.length === 0} onClick={add}>
          {words.add[side]}
        </Button>
      </div>
    </section>
  );
}

/** What callers give the workflow, and get back. */
export function Interface(): ReactNode {
  return (
    <div className="fields padded interface">
      {sides.map((side) => (
        <Entries key={side} side={side} />
      ))}
    </div>
  );
}
