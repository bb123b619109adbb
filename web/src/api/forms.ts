import { useQuery, type UseQueryResult } from '@tanstack/react-query';
import { api, type Schema } from './client';
import { useMay } from './session';

export type Form = Schema<'Form'>;

export function useForms(): UseQueryResult<Form[]> {
  return useQuery({ queryKey: ['forms'], queryFn: async () => (await api.get('/forms')).items, enabled: useMay()('viewEntries', 'forms', 'viewWorkflows') });
}
