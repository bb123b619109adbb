import { useQuery } from '@tanstack/react-query';
import { useState, type ReactNode } from 'react';
import { fetchCatalog } from '../api/catalog';
import { fetchDraft } from '../api/workflows';
import { GraphView } from '../graph/GraphView';
import type { Catalog } from '../model/catalog';
import { configOf, findNode, titleOf, type Doc } from '../model/document';
import { Badge, JsonView, Loaded, useTitle } from '../ui';
import { t } from '../wording';
import { HomeLink } from './Toolbar';

const noMarks = {};

function Drawing({ catalog, doc }: { catalog: Catalog; doc: Doc }): ReactNode {
  const [selected, setSelected] = useState<string>();
  const node = findNode(doc, selected ?? '');
  useTitle(doc.name);
  return (
    <div className="editor">
      <header className="toolbar">
        <HomeLink />
        <h1 className="viewed-name truncate">{doc.name}</h1>
        <Badge>{t.editor.viewer.badge}</Badge>
      </header>
      <div className="workspace">
        <main>
          <GraphView label={t.editor.canvas} marks={noMarks} onSelect={setSelected} {...{ catalog, doc, selected }} />
        </main>
        {node && (
          <aside className="inspector viewed stack padded" aria-label={t.editor.inspector.title}>
            <h2>{titleOf(node)}</h2>
            <JsonView key={node.id} label={t.editor.inspector.title} value={configOf(node)} />
            <p className="muted small">{t.editor.viewer.hint}</p>
          </aside>
        )}
      </div>
    </div>
  );
}

/** What somebody who may not edit sees in the editor's place. */
export function Viewer({ id }: { id: string }): ReactNode {
  const query = useQuery({ queryKey: ['viewer', id], queryFn: () => Promise.all([fetchCatalog(), fetchDraft(id)]), gcTime: 0 });
  return <Loaded query={query}>{([catalog, { doc }]) => <Drawing catalog={catalog} doc={doc} />}</Loaded>;
}
