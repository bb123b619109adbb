import { useQuery } from '@tanstack/react-query';
import { useState, type ReactNode } from 'react';
import { useLocation } from 'wouter';
import { fetchCatalog } from '../../api/catalog';
import { api } from '../../api/client';
import { fetchVersion } from '../../api/workflows';
import { links } from '../../app/links';
import { hasLaunchForm, type Given } from '../../model/launch';
import { Loaded } from '../../ui';
import { t } from '../../wording';
import { FormDialog, type Closable } from '../parts';
import { LaunchFields } from './LaunchFields';

const words = t.console.workflows;

export function LaunchDialog({ id, name, version, onClose }: Closable & { id: string; name: string; version: number }): ReactNode {
  const [, navigate] = useLocation();
  const query = useQuery({ queryKey: ['launch', id, version], queryFn: () => Promise.all([fetchCatalog(), fetchVersion(id, version)]), staleTime: 'static', gcTime: 0 });
  const [given, setGiven] = useState<Given>({ inputs: {} });
  const submit = async (): Promise<void> => navigate(links.run((await api.post('/workflows/{id}/runs', { path: { id }, body: given })).id));
  return (
    <FormDialog title={words.launchNamed(name)} description={words.launchHint(version)} action={words.launch} disabled={!query.data} {...{ submit, onClose }}>
      <Loaded query={query}>{([catalog, doc]) => (hasLaunchForm(catalog, doc) ? <LaunchFields {...{ catalog, doc, given }} onChange={setGiven} /> : <p>{words.noInputs}</p>)}</Loaded>
    </FormDialog>
  );
}
