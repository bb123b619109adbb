import { plural } from './format';

const runs = (n: number): string => plural(n, { one: '# run', other: '# runs' });

export const bulk = {
  retry: {
    button: 'Retry all',
    title: (n: number) => `Retry ${runs(n)}?`,
    description: 'Each goes on as a new run, from the step where it stopped. Those that were run again before are left out.',
    action: (n: number) => `Retry ${runs(n)}`,
    none: 'None of these runs can be retried. A run is retried once, and a test or a sub-workflow’s run never.',
    done: (n: number) => `Retried ${runs(n)}.`,
  },
  cancel: {
    button: 'Cancel all',
    title: (n: number) => `Cancel ${runs(n)}?`,
    description: 'They end for good, with their questions and their sub-workflows.',
    action: (n: number) => `Cancel ${runs(n)}`,
    none: 'None of these runs can be cancelled.',
    done: (n: number) => `Cancelled ${runs(n)}.`,
  },
  useCurrent: 'Use the version that is published now',
  back: 'Go back',
  more: 'These are the newest. Do this again for the older ones.',
  skipped: (n: number, why: string) => `Skipped ${runs(n)}: ${why}`,
};
