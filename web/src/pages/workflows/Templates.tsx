import { useMutation, useQuery } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import { fetchCatalog } from '../../api/catalog';
import { readWorkflow } from '../../api/workflows';
import { GraphView } from '../../graph/GraphView';
import { asText, at, entriesOf } from '../../json';
import { settingSchema, typeColor, typeOf, type Catalog } from '../../model/catalog';
import type { Doc, DocNode } from '../../model/document';
import { nodesThatCan } from '../../model/launch';
import { Badge, Button, Dialog, Loaded, Page, toastError } from '../../ui';
import { t } from '../../wording';
import { Tile, useDialog, type Closable } from '../parts';
import { createAndOpen } from './create';

const words = t.console.templates;
const files = import.meta.glob<string>(['../../../../examples/*.yaml', '!**/*.test.yaml'], { query: '?raw', import: 'default', eager: true });
const noMarks = {};

interface Template {
  catalog: Catalog;
  doc: Doc;
  /** What must be set up before it can run. */
  needs: string[];
}

/** The repositories and coding agents that a node names. */
function registrationsOf(catalog: Catalog, node: DocNode): string[] {
  return entriesOf(at(node, 'data', 'config')).flatMap(([setting, name]) => {
    const { format } = settingSchema(typeOf(catalog, node), setting);
    if (format === 'repository') return [words.aRepository(asText(name))];
    return format === 'agent' ? [words.anAgent(asText(name)), words.commandsAllowed] : [];
  });
}

function needsOf(catalog: Catalog, doc: Doc, text: string): string[] {
  const named = [...text.matchAll(/\{\{\s*(secrets|vars)\.(\w+)/g)].map(([, kind, name = '']) => (kind === 'vars' ? words.aVariable(name) : words.aSecret(name)));
  return [...new Set([...named, ...doc.nodes.flatMap((node) => registrationsOf(catalog, node))]), ...(nodesThatCan(catalog, doc, 'uses_model').length > 0 ? [words.aModel] : [])];
}

async function fetchTemplates(): Promise<Template[]> {
  const catalog = await fetchCatalog();
  return Promise.all(
    Object.entries(files).map(async ([path, text]) => {
      const { doc } = await readWorkflow(text, path.split('/').at(-1));
      return { catalog, doc, needs: needsOf(catalog, doc, text) };
    }),
  );
}

export default function Templates(): ReactNode {
  const query = useQuery({ queryKey: ['templates'], queryFn: fetchTemplates, staleTime: 'static' });
  const [dialog, open] = useDialog();
  return (
    <Page title={words.title} hint={words.hint}>
      <Loaded query={query}>
        {(templates) => (
          <ul className="plain-list gallery">
            {templates.map(({ catalog, doc, needs }) => (
              <li key={doc.id} className="card stack">
                <div className="row">
                  {[...new Set(doc.nodes.map((node) => typeOf(catalog, node)))].slice(0, 5).map((type, i) => (
                    <Tile key={i} icon={type?.icon ?? ''} color={typeColor(catalog, type)} />
                  ))}
                </div>
                <div className="stack tight grow">
                  <h2>{doc.name}</h2>
                  <p className="muted">{asText(doc.description)}</p>
                </div>
                <div className="row wrap">
                  <span className="grow">{needs.length > 0 ? <Badge tone="warning">{words.needsSetUp}</Badge> : <Badge tone="success">{words.noKey}</Badge>}</span>
                  <Button kind="quiet" aria-label={words.previewNamed(doc.name)} onClick={() => open((props) => <Preview {...props} {...{ catalog, doc, needs }} />)}>
                    {words.preview}
                  </Button>
                  <UseButton doc={doc} />
                </div>
              </li>
            ))}
          </ul>
        )}
      </Loaded>
      {dialog}
    </Page>
  );
}

function UseButton({ doc, kind }: { doc: Doc; kind?: 'primary' }): ReactNode {
  const create = useMutation({ mutationFn: () => createAndOpen(doc), onError: toastError });
  return (
    <Button kind={kind} aria-label={kind ? undefined : words.useNamed(doc.name)} busy={create.isPending} onClick={() => create.mutate()}>
      {kind ? words.useThis : words.use}
    </Button>
  );
}

function Preview({ catalog, doc, needs, onClose }: Template & Closable): ReactNode {
  return (
    <Dialog size="full" title={doc.name} description={asText(doc.description)} onClose={onClose} actions={<UseButton kind="primary" doc={doc} />}>
      {needs.length > 0 && <p>{words.needs(needs)}</p>}
      <div className="card preview grow">
        <GraphView label={doc.name} catalog={catalog} doc={doc} marks={noMarks} />
      </div>
    </Dialog>
  );
}
