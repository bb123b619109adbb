import { QueryClient } from '@tanstack/react-query';
import { ApiError } from './request';

export const queries = new QueryClient({
  defaultOptions: {
    queries: {
      structuralSharing: false, // It would rebuild objects, and lose their order.
      networkMode: 'always', // A server on this machine answers while the browser is offline.
      retry: (failures, error) => failures < 2 && error instanceof ApiError && error.mayPass,
    },
    mutations: { networkMode: 'always' },
  },
});
