// What ids stand for. A reader who may not look them up gets none.
import { useQuery } from '@tanstack/react-query';
import { t } from '../wording';
import { api } from './client';
import { useMay, useSession } from './session';

export type Names = ReadonlyMap<string, string>;

async function fetchWorkflowNames(): Promise<Names> {
  const names = new Map<string, string>();
  for (let offset = 0, total = 1; offset < total; offset += 100) {
    const page = await api.get('/workflows', { query: { offset, limit: 100 } });
    for (const { id, name } of page.items) names.set(id, name);
    total = page.total;
  }
  return new Map([...names].sort(([, a], [, b]) => a.localeCompare(b)));
}

export function useWorkflowNames(): Names {
  return useQuery({ queryKey: ['workflows', 'names'], queryFn: fetchWorkflowNames, enabled: useMay()('viewWorkflows'), staleTime: 10_000 }).data ?? new Map();
}

export function useUserNames(): Names {
  const me = useSession((state) => state.session?.user);
  const { data } = useQuery({ queryKey: ['user-names'], queryFn: () => api.get('/user-names'), enabled: useMay()('viewNames'), staleTime: 10_000 });
  const users = [...(data?.items ?? []), ...(me ? [me] : [])];
  return new Map([...users.map(({ id, name }) => [id, name] as const), ...Object.entries(t.console.actors)]);
}
