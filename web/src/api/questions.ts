import { api, type Schema } from './client';
import { usePages, type Pages } from './pages';

export type Question = Schema<'Question'>;

export function useInbox(status: Question['status']): Pages<Question> {
  return usePages(['questions', status], (after: string | undefined) => api.get('/questions', { query: { status, after } }), { every: 5000 });
}
