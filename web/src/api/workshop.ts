import { useQuery, type UseQueryResult } from '@tanstack/react-query';
import { api, type Schema } from './client';

export const useRepositories = (enabled = true): UseQueryResult<Schema<'RepositoryList'>> => useQuery({ queryKey: ['repositories'], queryFn: () => api.get('/repositories'), enabled });

export const useCodingAgents = (enabled = true): UseQueryResult<Schema<'CodingAgentList'>> => useQuery({ queryKey: ['coding-agents'], queryFn: () => api.get('/coding-agents'), enabled });
