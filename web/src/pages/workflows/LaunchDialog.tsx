import { useQuery } from '@tanstack/react-query';
import { useState, type ReactNode } from 'react';
import { useLocation } from 'wouter';
import { fetchCatalog } from '../../api/catalog';
import { api } from '../../api/client';
import { fetchVersion } from '../../api/workflows';
import { links } from '../../app/links';
import { SchemaForm } from '../../form/SchemaForm';
import { asObject, asText, objectOf, type JsonObject } from '../../json';
import { titleOf } from '../../model/document';
import { hasLaunchForm, inputsSchema, nodesThatCan } from '../../model/launch';
import { Loaded } from '../../ui';
import { t } from '../../wording';
import { FormDialog, type Closable } from '../parts';

const words = t.console.workflows;

export function LaunchDialog({ id, name, version, onClose }: Closable & { id: string; name: string; version: number }): ReactNode {
  const [, navigate] = useLocation();
  const query = useQuery({ queryKey: ['launch', id, version], queryFn: () => Promise.all([fetchCatalog(), fetchVersion(id, version)]), staleTime: 'static', gcTime: 0 });
  const [inputs, setInputs] = useState<JsonObject>({});
  const [others, setOthers] = useState<JsonObject>({});
  const submit = async (): Promise<void> => {
    const body = { inputs, message: asText(others.message) || undefined, trigger: asText(others.trigger) || undefined, event: others.event === undefined ? undefined : asObject(others.event) };
    navigate(links.run((await api.post('/workflows/{id}/runs', { path: { id }, body })).id));
  };
  return (
    <FormDialog title={words.launchNamed(name)} description={words.launchHint(version)} action={words.launch} disabled={!query.data} {...{ submit, onClose }}>
      <Loaded query={query}>
        {([catalog, doc]) => {
          if (!hasLaunchForm(catalog, doc)) return <p>{words.noInputs}</p>;
          const triggers = nodesThatCan(catalog, doc, 'is_trigger');
          const { test } = t.editor;
          const properties = objectOf([
            ['message', nodesThatCan(catalog, doc, 'takes_chat_message').length > 0 ? { type: 'string', format: 'multiline', title: test.message } : undefined],
            ['trigger', triggers.length > 1 ? { title: test.trigger, oneOf: triggers.map((node) => ({ const: node.id, title: titleOf(node) })) } : undefined],
            ['event', triggers.length > 0 ? { type: 'object', title: test.event, description: test.eventHint } : undefined],
          ]);
          return (
            <>
              <SchemaForm schema={inputsSchema(catalog, doc)} value={inputs} onChange={setInputs} />
              <SchemaForm schema={{ properties }} value={others} onChange={setOthers} />
            </>
          );
        }}
      </Loaded>
    </FormDialog>
  );
}
