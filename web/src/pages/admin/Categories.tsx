import type { ReactNode } from 'react';
import { api, type Schema } from '../../api/client';
import { safeColor } from '../../model/catalog';
import { Button, Loaded, Page } from '../../ui';
import { formatNumber, t } from '../../wording';
import { Check, editItem, FormDialog, Named, RowMenu, Table, TextField, Tile, useDialog, useForm, type Closable } from '../parts';
import { catalogItems, ImportDialog, Standing, useCategories } from './catalog';
import { Look } from './Look';

type Category = Schema<'Category'>;

const words = t.admin.categories;

export default function Categories(): ReactNode {
  const query = useCategories();
  const [dialog, open] = useDialog();
  const edit = (category?: Category) => () => open((props) => <CategoryDialog {...props} category={category} />);
  const actions = (
    <>
      <Button icon="mdi:tray-arrow-up" onClick={() => open((props) => <ImportDialog {...props} />)}>
        {t.actions.import}
      </Button>
      <Button kind="primary" icon="mdi:plus" onClick={edit()}>
        {words.new}
      </Button>
    </>
  );
  return (
    <Page title={words.title} hint={words.hint} actions={actions}>
      <Loaded query={query}>
        {({ items }) => (
          <Table
            label={words.title}
            rows={items.toSorted((a, b) => (a.definition.weight ?? 0) - (b.definition.weight ?? 0))}
            keyOf={({ id }) => id}
            columns={[
              {
                title: t.admin.name,
                cell: ({ definition: { icon = '', color, label, description } }) => (
                  <div className="row">
                    <Tile icon={icon} color={safeColor(color)} />
                    <Named name={label} note={description} />
                  </div>
                ),
              },
              { title: t.admin.id, fit: true, minor: true, cell: ({ id }) => <code>{id}</code> },
              { title: words.weight, fit: true, minor: true, cell: ({ definition }) => formatNumber(definition.weight ?? 0) },
              { title: t.admin.status, fit: true, cell: (stored) => <Standing {...stored} /> },
            ]}
            actions={(stored) => <RowMenu name={stored.definition.label} items={[editItem(edit(stored.definition)), ...catalogItems('categories', stored, true)]} />}
          />
        )}
      </Loaded>
      {dialog}
    </Page>
  );
}

function CategoryDialog({ category, onClose }: Closable & { category?: Category }): ReactNode {
  const [values, bind] = useForm({ id: '', label: '', description: '', icon: '', color: '', enabled: true, ...category, weight: String(category?.weight ?? 0) });
  const body = { ...values, weight: Number(values.weight) };
  const submit = (): Promise<unknown> => (category ? api.put('/catalog/categories/{id}', { path: { id: category.id }, body }) : api.post('/catalog/categories', { body }));
  return (
    <FormDialog title={category ? t.admin.editNamed(category.label) : words.new} action={category ? t.actions.save : t.actions.create} {...{ submit, onClose }}>
      <TextField label={t.admin.name} required {...bind('label')} />
      {!category && <TextField label={t.admin.id} hint={t.admin.catalog.idHint} required {...bind('id')} />}
      <TextField label={t.admin.description} {...bind('description')} />
      <Look icon={bind('icon')} color={bind('color')} />
      <TextField label={words.weight} hint={words.weightHint} type="number" required {...bind('weight')} />
      <Check label={t.admin.catalog.offered} {...bind('enabled')} />
    </FormDialog>
  );
}
