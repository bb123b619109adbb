import { useEffect, useState, type ReactNode } from 'react';
import { api, type Schema } from '../../api/client';
import { asText } from '../../json';
import { settingSchema, typeOf } from '../../model/catalog';
import type { DocNode } from '../../model/document';
import { settingOf } from '../../model/ports';
import { previewData } from '../../model/samples';
import type { Engine } from '../../model/syntax';
import { t } from '../../wording';
import { samplesOf, useEditor, useEditorState } from '../state/store';

const previewAfter = 200;

interface PreviewProps {
  node: DocNode;
  setting: string;
  engine?: Engine;
  text: string;
  label: string;
}

/** What a text comes to on the pinned and the last run's values, as the server works it out. */
export function Preview({ node, setting, engine, text, label }: PreviewProps): ReactNode {
  const editor = useEditor();
  const outputs = useEditorState((state) => state.outputs);
  const pins = useEditorState((state) => state.pins);
  const [result, setResult] = useState<Partial<Schema<'Previewed'>>>();
  useEffect(() => {
    const request = new AbortController();
    const timer = setTimeout(() => {
      const { catalog, doc, state } = editor;
      const place = (asText(settingSchema(typeOf(catalog, node), setting)['x-flow-tags']) || undefined) as Schema<'Preview'>['place'];
      const body = { text, engine, place, autoescape: settingOf(catalog, node, 'autoescape') === true, data: previewData(catalog, doc, samplesOf(state), node, setting, text) };
      api.post('/preview', { body, signal: request.signal }).then(setResult, (error: Error) => request.signal.aborted || setResult({ error: error.message }));
    }, previewAfter);
    return () => {
      clearTimeout(timer);
      request.abort();
    };
  }, [editor, node, setting, engine, text, outputs, pins]);
  return (
    <output className="code-preview" aria-label={t.editor.field.previewOf(label)} aria-live="off" data-failed={result?.error !== undefined}>
      <span className="preview-label">{t.editor.field.preview}</span>
      <span className="preview-text">{!result ? '…' : (result.error ?? (result.text ? `${result.text}${result.cut ? '…' : ''}` : t.editor.field.empty))}</span>
    </output>
  );
}
