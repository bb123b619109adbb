import './coding.css';
import type { ReactNode } from 'react';
import { api, type Schema } from '../../api/client';
import { useCodingAgents, useRepositories } from '../../api/workshop';
import { Ago, Button, Empty, Loaded, Notice, Page } from '../../ui';
import { t } from '../../wording';
import { askToDelete, deleteItem, editItem, FormDialog, linesIn, Named, pairsAsLines, pairsIn, refuseTaken, RowMenu, Table, TextField, useDialog, useForm, type Closable } from '../parts';

const words = t.coding;

interface Registered {
  name: string;
  changed_at: string;
}

type DialogProps<T> = Closable & { item?: T; taken: string[] };

export default function Workshop(): ReactNode {
  const [repositories, agents] = [useRepositories(), useCodingAgents()];
  return (
    <Page title={words.title} hint={words.hint}>
      {repositories.data?.allows_commands === false && <Notice tone="warning">{words.needsFlag}</Notice>}
      <Loaded query={repositories}>
        {({ items }) => (
          <List
            {...{ items, title: words.repositories, add: words.addRepository, Edit: RepositoryDialog }}
            empty={<Empty icon="mdi:source-branch" title={words.noRepositories} hint={words.noRepositoriesHint} />}
            noteOf={({ settings }) => settings?.source}
            remove={(name) => api.delete('/repositories/{name}', { path: { name } })}
          />
        )}
      </Loaded>
      <Loaded query={agents}>
        {({ items }) => (
          <List
            {...{ items, title: words.agents, add: words.addAgent, Edit: AgentDialog }}
            empty={<Empty icon="mdi:robot-industrial-outline" title={words.noAgents} hint={words.noAgentsHint} />}
            noteOf={({ settings }) => [settings?.command, ...(settings?.args ?? [])].join(' ')}
            remove={(name) => api.delete('/coding-agents/{name}', { path: { name } })}
          />
        )}
      </Loaded>
    </Page>
  );
}

interface ListProps<T> {
  items: T[];
  title: string;
  add: string;
  empty: ReactNode;
  Edit: (props: DialogProps<T>) => ReactNode;
  noteOf: (item: T) => string | undefined;
  remove: (name: string) => Promise<unknown>;
}

function List<T extends Registered>({ items, title, add, empty, Edit, noteOf, remove }: ListProps<T>): ReactNode {
  const [dialog, open] = useDialog();
  const edit = (item?: T) => () => open((props) => <Edit {...props} item={item} taken={item ? [] : items.map(({ name }) => name)} />);
  return (
    <section className="workshop">
      <div className="row">
        <h2 className="grow">{title}</h2>
        <Button icon="mdi:plus" onClick={edit()}>
          {add}
        </Button>
      </div>
      <Table
        label={title}
        rows={items}
        keyOf={({ name }) => name}
        empty={empty}
        columns={[
          { title: t.admin.name, cell: (item) => <Named name={item.name} note={noteOf(item)} /> },
          { title: words.changed, fit: true, minor: true, cell: ({ changed_at }) => <Ago moment={changed_at} /> },
        ]}
        actions={(item) => <RowMenu name={item.name} items={[editItem(edit(item)), deleteItem(() => askToDelete(item.name, words.deleteHint, () => remove(item.name)))]} />}
      />
      {dialog}
    </section>
  );
}

function RepositoryDialog({ item, taken, onClose }: DialogProps<Schema<'Repository'>>): ReactNode {
  const [{ name, source, secret, author }, bind] = useForm({ name: item?.name ?? '', source: '', secret: '', author: '', ...item?.settings });
  const submit = async (): Promise<unknown> => {
    refuseTaken(name, taken);
    return api.put('/repositories/{name}', { path: { name }, body: { source: source.trim(), secret: secret.trim(), author: author.trim() } });
  };
  return (
    <FormDialog title={item ? t.admin.editNamed(name) : words.addRepository} action={t.actions.save} {...{ submit, onClose }}>
      {!item && <TextField label={t.admin.name} hint={words.nameHint} required {...bind('name')} />}
      <TextField label={words.source} hint={words.sourceHint} required {...bind('source')} />
      <TextField label={words.secret} hint={words.secretHint} {...bind('secret')} />
      <TextField label={words.author} placeholder={words.authorExample} {...bind('author')} />
    </FormDialog>
  );
}

function AgentDialog({ item, taken, onClose }: DialogProps<Schema<'CodingAgent'>>): ReactNode {
  const { command = '', args = [], env } = item?.settings ?? {};
  const [form, bind] = useForm({ name: item?.name ?? '', command, args: args.join('\n'), env: pairsAsLines(env, '=') });
  const submit = async (): Promise<unknown> => {
    refuseTaken(form.name, taken);
    return api.put('/coding-agents/{name}', { path: { name: form.name }, body: { command: form.command.trim(), args: linesIn(form.args), env: pairsIn(form.env, '=', t.mcp.env) } });
  };
  return (
    <FormDialog title={item ? t.admin.editNamed(form.name) : words.addAgent} action={t.actions.save} {...{ submit, onClose }}>
      {!item && <TextField label={t.admin.name} hint={words.nameHint} required {...bind('name')} />}
      <TextField label={t.mcp.command} hint={t.mcp.commandHint} required {...bind('command')} />
      <TextField label={t.mcp.args} hint={t.mcp.argsHint} rows={3} {...bind('args')} />
      <TextField label={t.mcp.env} hint={words.envHint} placeholder={words.envExample} rows={3} {...bind('env')} />
    </FormDialog>
  );
}
