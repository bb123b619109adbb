package store

import "context"

// A process that has not reported for this long is silent, and then forgotten.
const silentAfter, forgottenAfter Time = 30e6, 15 * 60e6

// Process is a server or a worker.
type Process struct {
	ID, Host, Role, Version, Home string
	StartedAt, SeenAt             Time
	Places, InUse                 int
	Silent                        bool
}

// Report says that a process is alive. Times are the database's, since hosts' clocks differ.
func (tx *Tx) Report(p Process) error {
	var s steps
	s.exec(tx, `INSERT INTO processes VALUES ($1, $2, $3, $4, $5, {now}, {now}, $6, $7) ON CONFLICT (id) DO UPDATE SET seen_at = {now}, in_use = $7`,
		p.ID, p.Host, p.Role, p.Version, p.Home, p.Places, p.InUse)
	s.exec(tx, `DELETE FROM processes WHERE id IN (SELECT id FROM processes WHERE id <> $1 AND (seen_at < {now} - $2 OR $3) {skip locked})`,
		p.ID, forgottenAfter, !tx.store.Shared())
	return s.err
}

// Leave takes a process off the list.
func (tx *Tx) Leave(id string) error {
	_, err := tx.exec(`DELETE FROM processes WHERE id = $1`, id)
	return err
}

// Processes lists them by host, and then by age.
func (q Queries) Processes(ctx context.Context) ([]Process, error) {
	return all(ctx, q, func(scan scanner) (p Process, err error) {
		err = scan(&p.ID, &p.Host, &p.Role, &p.Version, &p.Home, &p.StartedAt, &p.SeenAt, &p.Places, &p.InUse, &p.Silent)
		return p, err
	}, `SELECT id, host, role, version, home, started_at, seen_at, places, in_use, seen_at < {now} - $1 FROM processes
		WHERE seen_at >= {now} - $2 ORDER BY host, id`, silentAfter, forgottenAfter)
}
