import type { ReactNode } from 'react';
import { base } from '../../app/base';
import { links } from '../../app/links';
import { SchemaForm } from '../../form/SchemaForm';
import { asText, at, objectOf, withPath, type Json, type JsonObject } from '../../json';
import { withMember, type Doc } from '../../model/document';
import { t } from '../../wording';
import { ProblemNotices } from '../ProblemList';
import { useDoc, useEditor, useEditorState } from '../state/store';
import { useKnownForms } from './Sources';

const words = t.editor.workflow;
type Name = keyof typeof words.settings;

const shapes: Record<Name, JsonObject> = {
  description: { type: 'string', format: 'multiline' },
  type: { default: 'stategraph', oneOf: Object.entries(words.strategies).map(([name, title]) => ({ const: name, title })) },
  timeout: { type: 'number' },
  max_rounds: { type: 'integer' },
  max_iterations: { type: 'integer' },
  max_concurrent_runs: { type: 'integer' },
  labels: { type: 'object', additionalProperties: { type: 'string' } },
  keep_runs: { type: 'integer' },
  keep_days: { type: 'integer' },
  token_budget: { type: 'integer' },
  form: { type: 'string' },
  failure_workflow: { type: 'string' },
  waive: { type: 'boolean' },
  mcp_tool: { type: 'boolean' },
  chat_page: { type: 'boolean' },
  chat_greeting: { type: 'string', format: 'multiline' },
  chat_messages_per_minute: { type: 'integer' },
  chat_messages_per_day: { type: 'integer' },
};
const names = Object.keys(shapes) as Name[];
const schemaOf = (shown: Name[]): JsonObject => ({ properties: objectOf(shown.map((name) => [name, { ...shapes[name], title: words.settings[name][0], description: words.settings[name][1] }])) });
const [withChatPage, withoutChatPage] = [schemaOf(names), schemaOf(names.filter((name) => name === 'chat_page' || !name.startsWith('chat_')))];

function pathOf(doc: Doc, name: Name): string[] {
  if (name === 'description') return [name];
  if (name === 'waive') return ['metadata', 'requiresConfirmation'];
  // FlowDrop may keep a limit under "stategraph", and there it wins (SG-13).
  const settings = ['metadata', 'orchestrator_settings'];
  return (at(doc, ...settings, 'stategraph', name) ?? null) === null ? [...settings, name] : [...settings, 'stategraph', name];
}

function read(doc: Doc, name: Name): Json | undefined {
  const stored = at(doc, ...pathOf(doc, name));
  return name === 'waive' ? stored === 'waive' : name === 'type' ? asText(stored).replace(/.*:/, '') || undefined : stored;
}

function write(doc: Doc, name: Name, value: Json | undefined): Doc {
  const strategy = `${value === 'stategraph' ? 'flowdrop_stategraph' : 'flowdrop_runtime'}:${asText(value)}`;
  return withMember(doc, pathOf(doc, name), name === 'waive' ? (value ? 'waive' : undefined) : name === 'type' ? strategy : value);
}

export function WorkflowSettings(): ReactNode {
  const [editor, doc] = [useEditor(), useDoc()];
  const problems = useEditorState((state) => state.problems).filter(({ node, edge, entry }) => !node && !edge && !entry);
  const forms = [...useKnownForms()].map(([id, { name }]) => ({ const: id, title: name }));
  const hasChatPage = read(doc, 'chat_page') === true;
  return (
    <div className="fields padded">
      <ProblemNotices problems={problems} />
      <SchemaForm schema={withPath(hasChatPage ? withChatPage : withoutChatPage, ['properties', 'form', 'oneOf'], forms)} value={objectOf(names.map((name) => [name, read(doc, name)]))} onChange={(next, name) => editor.type((current) => write(current, name as Name, at(next, name)))} />
      {hasChatPage && (
        <p className="small">
          {t.visit.address}{' '}
          <a href={base + links.chatPage(doc.id)} target="_blank" rel="noreferrer">
            {location.host + base + links.chatPage(doc.id)}
          </a>
        </p>
      )}
      <p className="muted small">
        {words.id} <code>{doc.id}</code>
      </p>
    </div>
  );
}
