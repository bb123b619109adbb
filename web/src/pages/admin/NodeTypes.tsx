import { useQuery } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import { api, type Schema } from '../../api/client';
import { useMay } from '../../api/session';
import { safeColor } from '../../model/catalog';
import { Badge, Button, Loaded, Page } from '../../ui';
import { t } from '../../wording';
import { Checks, editItem, FormDialog, Named, NoMatch, Radios, RowMenu, SearchBox, Table, Tile, useDialog, useFilters, useForm, type Closable } from '../parts';
import { catalogItems, ImportDialog, Standing, useCategories } from './catalog';
import { NodeTypeDialog } from './NodeTypeDialog';

type NodeType = Schema<'NodeType'>;

const words = t.admin.nodeTypes;

export default function NodeTypes(): ReactNode {
  const query = useQuery({ queryKey: ['catalog', 'node-types'], queryFn: () => Promise.all([api.get('/catalog/node-types'), api.get('/catalog/processors')]) });
  const [types = [], processors = []] = [query.data?.[0].items, query.data?.[1].items];
  const categories = new Map(useCategories().data?.items.map(({ id, definition }) => [id, definition]));
  const may = useMay();
  const { filter, clear } = useFilters();
  const [dialog, open] = useDialog();

  const hasEffects = (type: NodeType): boolean => processors.find(({ id }) => id === type.executor_plugin)?.capabilities.includes('has_side_effects') ?? false;
  const asks = (type: NodeType): boolean => (type.confirmation?.policy ? type.confirmation.policy === 'ask' : hasEffects(type));
  const categoryOf = ({ category = '' }: NodeType): string => categories.get(category)?.label ?? category;
  const sought = filter('search').value.trim().toLowerCase();
  const found = types.filter(({ id, definition }) => [id, definition.label, definition.description, categoryOf(definition)].join(' ').toLowerCase().includes(sought));
  const edit = (type?: NodeType) => () => open((props) => <NodeTypeDialog {...props} {...{ type, processors }} categories={[...categories.values()]} />);
  const govern = (type: NodeType) => () => open((props) => <PolicyDialog {...props} type={type} hasEffects={hasEffects(type)} />);

  const actions = may('nodeTypes') && (
    <>
      <Button icon="mdi:tray-arrow-up" onClick={() => open((props) => <ImportDialog {...props} />)}>
        {t.actions.import}
      </Button>
      <Button kind="primary" icon="mdi:plus" disabled={!query.data} onClick={edit()}>
        {words.new}
      </Button>
    </>
  );
  return (
    <Page title={words.title} hint={words.hint} actions={actions}>
      <SearchBox label={words.search} {...filter('search')} />
      <Loaded query={query}>
        {() => (
          <Table
            label={words.title}
            rows={found.toSorted((a, b) => a.definition.label.localeCompare(b.definition.label))}
            keyOf={({ id }) => id}
            empty={<NoMatch clear={clear} />}
            columns={[
              {
                title: t.admin.name,
                cell: ({ definition: { icon = '', color, category = '', label, description } }) => (
                  <div className="row">
                    <Tile icon={icon} color={safeColor(color || categories.get(category)?.color)} />
                    <Named name={label} note={description} />
                  </div>
                ),
              },
              { title: words.category, fit: true, minor: true, cell: ({ definition }) => categoryOf(definition) },
              { title: words.confirmation, fit: true, cell: ({ definition }) => (asks(definition) ? <Badge tone="warning">{words.asks}</Badge> : <span className="muted">{words.runs}</span>) },
              { title: t.admin.status, fit: true, minor: true, cell: (stored) => <Standing {...stored} /> },
            ]}
            actions={(stored) => (
              <RowMenu
                name={stored.definition.label}
                items={[
                  may('nodeTypes') && editItem(edit(stored.definition)),
                  may('confirmation') && { label: words.policy, icon: 'mdi:shield-check-outline', run: govern(stored.definition) },
                  ...catalogItems('node-types', stored, may('nodeTypes')),
                ]}
              />
            )}
          />
        )}
      </Loaded>
      {dialog}
    </Page>
  );
}

const unsaid: Schema<'Confirmation'> = { author_controls: ['waive', 'require'], dynamic_controls: [] };

function PolicyDialog({ type, hasEffects, onClose }: Closable & { type: NodeType; hasEffects: boolean }): ReactNode {
  const [confirmation, bind] = useForm(type.confirmation ?? unsaid);
  const submit = (): Promise<unknown> => api.put('/catalog/node-types/{id}/confirmation', { path: { id: type.id }, body: { confirmation } });
  const policies = [
    { id: undefined, label: words.byEffects, hint: hasEffects ? words.hasEffects : words.hasNoEffects },
    { id: 'ask', label: words.ask },
    { id: 'skip', label: words.skip },
  ] as const;
  return (
    <FormDialog title={words.policyOf(type.label)} description={words.policyHint} action={t.actions.save} {...{ submit, onClose }}>
      <Radios<(typeof policies)[number]['id']> boxed label={words.before} options={[...policies]} {...bind('policy')} />
      <Checks label={words.authors} options={(['waive', 'require'] as const).map((id) => ({ id, label: words.controls[id] }))} {...bind('author_controls')} />
      <Checks label={words.wires} options={[{ id: 'require' as const, label: words.wireRequires }]} {...bind('dynamic_controls')} />
    </FormDialog>
  );
}
