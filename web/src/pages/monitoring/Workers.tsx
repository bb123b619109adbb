import { useQuery } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import { api } from '../../api/client';
import { Ago, Badge, Loaded, Notice } from '../../ui';
import { t } from '../../wording';
import { Named, Stale, Table } from '../parts';

const words = t.monitoring.workers;

export function Workers(): ReactNode {
  const query = useQuery({ queryKey: ['workers'], queryFn: () => api.get('/workers'), refetchInterval: 5000 });
  return (
    <section className="stack">
      <h2>{words.title}</h2>
      <Stale error={query.data ? query.error : null} />
      <Loaded query={query}>
        {({ items }) => (
          <Table
            label={words.title}
            rows={items}
            keyOf={({ id }) => id}
            empty={<Notice tone="warning">{words.none}</Notice>}
            columns={[
              { title: words.host, cell: ({ host, home }) => <Named name={host} note={home && words.home(home)} /> },
              { title: words.state, fit: true, cell: ({ silent }) => <Badge tone={silent ? 'danger' : 'success'}>{silent ? words.silent : words.alive}</Badge> },
              { title: words.role, fit: true, minor: true, cell: ({ role }) => words.roles[role] },
              { title: words.version, fit: true, minor: true, cell: ({ version }) => version },
              { title: words.started, fit: true, minor: true, cell: ({ started_at }) => <Ago moment={started_at} /> },
              { title: words.seen, fit: true, minor: true, cell: ({ seen_at }) => <Ago moment={seen_at} /> },
              { title: words.places, fit: true, cell: ({ places, places_in_use }) => words.placesOf(places_in_use, places) },
            ]}
          />
        )}
      </Loaded>
    </section>
  );
}
