import { keepPreviousData, useQuery, type UseQueryResult } from '@tanstack/react-query';
import { api } from '../../api/client';
import { usePages, type Pages } from '../../api/pages';
import { hasEnded, type Job, type Run } from '../../api/runs';

/** A node of a run, and one of its jobs if a particular one is meant. */
export interface Step {
  node: string;
  job?: number;
}

/** Which of a node's jobs to show when none is picked. */
export const tellingJob = (jobs: Job[]): Job | undefined => jobs.findLast(({ status }) => status !== 'completed') ?? jobs[0];

const pageOfJobs = 50;

/** Where to begin the list of a step's jobs. In a long loop that is near the job that is wanted, which for a failure is at the end. */
export function firstToList(run: Run, { node, job }: Step): number {
  const state = run.nodes.find(({ node_id }) => node_id === node);
  if (!state || state.completed + state.failed <= pageOfJobs) return 0;
  if (job !== undefined) return job - (job % pageOfJobs);
  return hasEnded(run) && run.error?.node_id === node ? run.jobs - pageOfJobs : 0;
}

/** A run's jobs from an ordinal on, or only one node's. They lack their data, since each job of a ForEach has its whole list (H31). */
export function useJobs(run: Run, node?: string, first = 0): Pages<Job> {
  const read = (from = first): Promise<{ items: Job[]; next?: number }> => api.get('/runs/{id}/jobs', { path: { id: run.id }, query: { node, from, brief: true } });
  return usePages<Job, number>(['run', run.id, 'jobs', node, first], read, { every: hasEnded(run) ? undefined : 2000 });
}

/** A listed job with its data. That changes only with its status, so its key is not one that `refreshRun` reads again. */
export function useWholeJob(run: Run, job: Job): UseQueryResult<Job> {
  return useQuery({
    queryKey: ['job', job.id, job.status],
    queryFn: async ({ signal }) => (await api.get('/runs/{id}/jobs', { path: { id: run.id }, query: { from: job.ordinal, limit: 1 }, signal })).items,
    select: ([whole]) => ({ ...job, inputs: whole?.inputs ?? {}, outputs: whole?.outputs }),
    placeholderData: keepPreviousData,
    staleTime: 'static',
    gcTime: 0,
  });
}
