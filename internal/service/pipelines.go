package service

import (
	"context"
	"slices"
)

// NewestJobs returns the last job of each node, in the order of the nodes' first
// jobs, for a run that the caller has been given.
func (s *Service) NewestJobs(ctx context.Context, run *Run) (newest []*Job, err error) {
	for filter := (JobFilter{Limit: 1000}); ; {
		jobs, next, err := s.Jobs(ctx, run, filter)
		for _, job := range jobs {
			if i := slices.IndexFunc(newest, func(j *Job) bool { return j.Node == job.Node }); i >= 0 {
				newest[i] = job
			} else {
				newest = append(newest, job)
			}
		}
		if filter.From = next; err != nil || next == 0 {
			return newest, err
		}
	}
}
