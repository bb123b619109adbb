import type { Completion, CompletionContext, CompletionResult } from '@codemirror/autocomplete';
import { pickedCompletion } from '@codemirror/autocomplete';
import { createContext, use, type ReactNode } from 'react';
import { PlainTextBox, type TextBoxProps } from '../../form/context';
import { isObject, stringify, type Json } from '../../json';
import { takesFlowTags, typeOf } from '../../model/catalog';
import { completeExpression, completeTag, type Offer } from '../../model/completion';
import type { DocNode } from '../../model/document';
import { engineOf, nodeNamed, tagRootFor } from '../../model/references';
import { expressionData, tagData } from '../../model/samples';
import { tagsIn, type Tag } from '../../model/syntax';
import { t } from '../../wording';
import { hasSamples, samplesOf, useCatalog, useEditor, useEditorState } from '../state/store';
import { CodeBox } from './CodeBox';
import { Preview } from './Preview';

/** The node whose settings are being shown. */
export const SettingsOf = createContext<DocNode | undefined>(undefined);

function glimpse(sample: Json): string {
  if (Array.isArray(sample)) return t.value.items(sample.length);
  if (isObject(sample)) return t.value.keys(Object.keys(sample).length);
  return sample === null ? '' : stringify(typeof sample === 'string' ? sample.slice(0, 40) : sample);
}

function completionOf({ label, insert, erases, sample, leadsOn }: Offer, i: number): Completion {
  return {
    label,
    detail: leadsOn ? undefined : glimpse(sample),
    type: leadsOn ? 'namespace' : 'property',
    sortText: String(i).padStart(4, '0'),
    apply(view, completion, from, to) {
      const anchor = from - erases + insert.replace(/ \}\}$/, membersLeft(sample) ? '' : '$&').length;
      view.dispatch({ changes: { from: from - erases, to, insert }, selection: { anchor }, annotations: pickedCompletion.of(completion), userEvent: 'input.complete' });
    },
  };
}

/** The caret then stays inside a tag, for the next dot. */
const membersLeft = (sample: Json): boolean => isObject(sample) || Array.isArray(sample);

/** The box for a text of a node's settings: with colours, completion and a preview where the text may hold code. */
export function SettingBox(props: TextBoxProps): ReactNode {
  const [editor, catalog, node] = [useEditor(), useCatalog(), use(SettingsOf)];
  const isSampled = useEditorState(hasSamples);
  const { path, text, syntax, schema } = props;
  const [setting = ''] = path;
  const engine = node && syntax !== 'json' ? engineOf(catalog, node, setting) : undefined;
  if (!node || schema.format === 'password' || !(engine ?? takesFlowTags(typeOf(catalog, node), setting))) return <PlainTextBox {...props} />;

  const complete = ({ state, pos, explicit }: CompletionContext): CompletionResult | null => {
    const [{ doc }, samples, before] = [editor, samplesOf(editor.state), state.sliceDoc(0, pos)];
    const rootOf = (tag: Tag): string => {
      const source = tag.node === undefined ? undefined : nodeNamed(doc, node.id, tag.node);
      return source ? tagRootFor(doc, node.id, source) : tag.root;
    };
    const found = engine
      ? completeExpression(before, engine, expressionData(catalog, doc, samples, node, setting))
      : completeTag(before, state.sliceDoc(pos), tagData(catalog, doc, samples, node, setting), rootOf);
    const isInvited = explicit || !engine || /(\w|\.|\{\{ ?)$/.test(before);
    return found && isInvited ? { from: pos - found.typed.length, options: found.offers.map(completionOf) } : null;
  };
  const hasCode = engine ? text.trim() !== '' : syntax !== 'json' && tagsIn(text).length > 0;
  return (
    <div className="code-field">
      <CodeBox {...props} engine={engine} complete={complete} />
      {hasCode && isSampled && <Preview {...{ node, setting, engine, text }} label={props.label} />}
    </div>
  );
}
