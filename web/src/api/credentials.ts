import { useQuery, type UseQueryResult } from '@tanstack/react-query';
import { api, type Schema } from './client';
import { useMay } from './session';

export type Credential = Schema<'Credential'>;

export function useCredentials(): UseQueryResult<Schema<'CredentialList'>> {
  return useQuery({ queryKey: ['credentials'], queryFn: () => api.get('/credentials'), enabled: useMay()('listSecrets') });
}
