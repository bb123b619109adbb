import type { UseQueryOptions } from '@tanstack/react-query';
import { api } from '../../api/client';

/** A provider's models, as PROVIDER/MODEL. Each reading asks the provider, so none is kept or repeated. */
export function modelsQuery(name: string): UseQueryOptions<string[]> {
  return {
    queryKey: ['provider-models', name],
    queryFn: async () => (await api.get('/providers/{name}/models', { path: { name } })).items.map((model) => `${name}/${model}`),
    retry: false,
    gcTime: 0,
    refetchOnWindowFocus: false,
  };
}
