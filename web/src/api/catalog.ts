import { useQuery, type UseQueryResult } from '@tanstack/react-query';
import { catalogOf, type Catalog, type NodeType } from '../model/catalog';
import { api } from './client';

export async function fetchCatalog(): Promise<Catalog> {
  const [types, categories, lanes] = await Promise.all([api.get('/node-types'), api.get('/categories'), api.get('/port-config')]);
  return catalogOf(types.items as unknown as NodeType[], categories.items.map((category) => ({ ...category, name: category.id })), lanes);
}

export const useCatalogQuery = (): UseQueryResult<Catalog> => useQuery({ queryKey: ['catalog'], queryFn: fetchCatalog, staleTime: 60_000 });
