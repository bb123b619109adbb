import { useQuery } from '@tanstack/react-query';
import { useState, type ReactNode } from 'react';
import { api } from '../../api/client';
import { usePages } from '../../api/pages';
import { fetchVersion } from '../../api/workflows';
import { readDoc, type Doc } from '../../model/document';
import { More } from '../../pages/parts';
import { Ago, Badge, Button, Dialog, Empty, Loaded, Tabs, toast } from '../../ui';
import { t } from '../../wording';
import { replaceDraft } from '../state/actions';
import { useEditor } from '../state/store';
import { Compared } from './Compared';

const words = t.editor.history;
const limit = 50;

function Version({ number }: { number: number }): ReactNode {
  const editor = useEditor();
  const { id, name } = editor.doc;
  const [against, setAgainst] = useState<'draft' | 'previous'>('draft');
  const query = useQuery({
    queryKey: ['versions', id, number],
    queryFn: () => Promise.all([fetchVersion(id, number), number > 1 ? fetchVersion(id, number - 1) : readDoc({ id, name })]),
    staleTime: 'static',
    gcTime: 0,
  });
  const restore = (version: Doc): void => {
    replaceDraft(editor, version);
    editor.close();
    toast(words.restored(number));
  };
  return (
    <Loaded query={query}>
      {([version, previous]) => (
        <Tabs
          label={words.against}
          value={against}
          onChange={setAgainst}
          tabs={[
            { id: 'draft', label: words.toDraft, content: <Compared key={number} before={version} after={editor.doc} /> },
            { id: 'previous', label: words.fromPrevious, content: <Compared key={number} before={previous} after={version} /> },
          ]}
          end={
            <Button small icon="mdi:restore" onClick={() => restore(version)}>
              {words.restore(number)}
            </Button>
          }
        />
      )}
    </Loaded>
  );
}

export function HistoryDialog(): ReactNode {
  const editor = useEditor();
  const { id } = editor.doc;
  const { published } = editor.state.saved;
  const pages = usePages(['version-list', id, published], async (before: number | undefined) => {
    const { items } = await api.get('/workflows/{id}/versions', { path: { id }, query: { limit, before } });
    return { items, next: items[limit - 1]?.number };
  });
  const versions = pages.data;
  const [picked, setPicked] = useState<number>();
  const shown = picked ?? versions?.[0]?.number;
  return (
    <Dialog size={versions?.length === 0 ? undefined : 'full'} title={t.editor.commands.history} onClose={editor.close}>
      <Loaded query={pages}>{({ length }) => length === 0 && <Empty icon="mdi:history" title={words.none} hint={words.noneHint} />}</Loaded>
      {shown !== undefined && (
        <div className="history">
          <ol className="plain-list" aria-label={words.versions}>
            {versions?.map(({ number, note, author, created_at }) => (
              <li key={number}>
                <button type="button" className="list-row version" aria-current={number === shown} onClick={() => setPicked(number)}>
                  <span className="row">
                    <strong className="grow">{t.editor.version(number)}</strong>
                    {number === published && <Badge tone="success">{words.live}</Badge>}
                  </span>
                  {note && <span>{note}</span>}
                  <span className="muted small">
                    <Ago moment={created_at} /> · {author}
                  </span>
                </button>
              </li>
            ))}
            {pages.hasNextPage && (
              <li className="padded">
                <More pages={pages} />
              </li>
            )}
          </ol>
          <Version number={shown} />
        </div>
      )}
    </Dialog>
  );
}
