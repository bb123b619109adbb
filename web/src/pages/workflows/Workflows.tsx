import type { ReactNode } from 'react';
import { Link, useLocation } from 'wouter';
import { api, type Schema } from '../../api/client';
import { byOffset, usePages } from '../../api/pages';
import { useMay } from '../../api/session';
import { links } from '../../app/links';
import { Ago, Badge, Button, Empty, Page } from '../../ui';
import { t } from '../../wording';
import { act, actIfConfirmed, askToDelete, deleteItem, Named, NoMatch, Paged, RowMenu, SearchBox, Table, useDialog, useFilters } from '../parts';
import { exportBundle, saveExport } from './bundles';
import { ImportDialog, NewDialog } from './dialogs';
import { LaunchDialog } from './LaunchDialog';

type Workflow = Schema<'WorkflowSummary'>;

const words = t.console.workflows;

export default function Workflows(): ReactNode {
  const may = useMay();
  const [dialog, open] = useDialog();
  const { filter, clear } = useFilters();
  const search = filter('search').value.trim();
  const pages = usePages(['workflows', 'list', search], byOffset((offset) => api.get('/workflows', { query: { search, offset } })), { isSearch: true });
  const actions = may('create') && (
    <>
      <Button icon="mdi:tray-arrow-up" onClick={() => open((props) => <ImportDialog {...props} />)}>
        {t.actions.import}
      </Button>
      <Button kind="primary" icon="mdi:plus" onClick={() => open((props) => <NewDialog {...props} />)}>
        {words.new}
      </Button>
    </>
  );
  const none = (
    <Empty icon="mdi:sitemap-outline" title={words.none} hint={may('create') ? words.noneHint : words.noneToView}>
      {may('create') && (
        <Link href="/templates" className="button">
          {words.browse}
        </Link>
      )}
    </Empty>
  );
  return (
    <Page title={t.shell.workflows} actions={actions}>
      <SearchBox label={words.search} {...filter('search')} />
      <Paged pages={pages}>
        {(rows) => (
          <Table
            label={t.shell.workflows}
            rows={rows}
            keyOf={({ id }) => id}
            empty={search ? <NoMatch clear={clear} /> : none}
            columns={[
              { title: words.name, cell: ({ id, name, description }) => <Named name={<Link href={links.editor(id)}>{name}</Link>} note={description} /> },
              { title: words.standing, fit: true, minor: true, cell: (workflow) => <Standing {...workflow} /> },
              { title: words.changed, fit: true, minor: true, cell: ({ changed_at }) => <Ago moment={changed_at} /> },
            ]}
            actions={(workflow) => <Actions {...{ workflow, open }} />}
          />
        )}
      </Paged>
      {dialog}
    </Page>
  );
}

function Standing({ published_version, has_draft }: Workflow): ReactNode {
  if (!published_version) return <Badge>{words.draft}</Badge>;
  return (
    <>
      <Badge tone="success">{words.published(published_version)}</Badge> {has_draft && <Badge tone="warning">{words.ahead}</Badge>}
    </>
  );
}

function Actions({ workflow: { id, name, published_version: version }, open }: { workflow: Workflow; open: ReturnType<typeof useDialog>[1] }): ReactNode {
  const may = useMay();
  const [, navigate] = useLocation();
  const path = { id };
  const exportDraft = async (): Promise<void> => saveExport(await api.get('/workflows/{id}/export', { path, query: { format: 'short', draft: true } }));
  const unpublish = (): void => actIfConfirmed({ title: words.unpublishNamed(name), description: words.unpublishHint, action: words.unpublish }, () => api.post('/workflows/{id}/unpublish', { path }));
  return (
    <>
      {may('launch') && !!version && (
        <Button small icon="mdi:play" aria-label={words.launchNamed(name)} onClick={() => open((props) => <LaunchDialog {...props} {...{ id, name, version }} />)}>
          {words.launch}
        </Button>
      )}
      <RowMenu
        name={name}
        items={[
          may('viewRuns') && { label: words.runs, icon: 'mdi:play-circle-outline', run: () => navigate(links.runsOf(id)) },
          may('create') && { label: words.duplicate, icon: 'mdi:content-copy', run: () => open((props) => <NewDialog {...props} copyOf={{ id, name }} />) },
          { label: t.actions.export, icon: 'mdi:tray-arrow-down', run: () => act(exportDraft) },
          !!version && { label: t.bundles.export, icon: 'mdi:package-variant-closed', run: () => act(() => exportBundle(id)) },
          may('publish') && !!version && { label: words.unpublish, icon: 'mdi:publish-off', run: unpublish },
          may('delete') && deleteItem(() => askToDelete(name, words.deleteHint, () => api.delete('/workflows/{id}', { path }))),
        ]}
      />
    </>
  );
}
