import { useMutation } from '@tanstack/react-query';
import { useState, type ReactNode } from 'react';
import { api, type Schema } from '../../api/client';
import type { Message } from '../../chat/transcript';
import { asText, at } from '../../json';
import { readDoc, type Doc } from '../../model/document';
import { placeNew } from '../../model/layout';
import { Refusal } from '../../pages/parts';
import { Badge, Button, Dialog, Notice, Tabs, toast } from '../../ui';
import { t } from '../../wording';
import { Compared } from '../dialogs/Compared';
import { replaceDraft } from '../state/actions';
import { useDoc, useEditor, useEditorState } from '../state/store';

const words = t.assistant;

interface Proposed {
  before: Doc;
  after: Doc;
  warnings: Schema<'Problem'>[];
}

export function proposalIn({ id, artifacts }: Message): ReactNode {
  const payload = artifacts?.find(({ type }) => type === 'proposal')?.payload;
  return payload === undefined ? undefined : <Proposal message={id} summary={asText(at(payload, 'summary'))} yaml={asText(at(payload, 'yaml'))} />;
}

function Proposal({ message, summary, yaml }: Record<'message' | 'summary' | 'yaml', string>): ReactNode {
  const [editor, doc] = [useEditor(), useDoc()];
  const [made, setMade] = useState<Doc>();
  const isAccepted = useEditorState(({ history }) => made !== undefined && (history.doc === made || history.past.includes(made)));
  const review = useMutation({
    async mutationFn(before: Doc): Promise<Proposed> {
      const { document, problems } = await api.post('/workflows/{id}/chat/messages/{message}/proposed', { path: { id: before.id, message }, body: { document: before } });
      return { before, after: placeNew(editor.catalog, before, readDoc(document)), warnings: problems };
    },
  });
  const accept = ({ after }: Proposed): void => {
    replaceDraft(editor, after);
    setMade(editor.doc);
    review.reset();
    toast(words.applied);
  };
  // What was worked out for another draft must not replace this one, as after a key's Undo under the dialog.
  const isCurrent = review.variables === doc;
  return (
    <section className="assistant-proposal stack tight" aria-label={words.proposal}>
      <div className="row">
        <strong className="grow">{words.proposal}</strong>
        {isAccepted ? (
          <Badge tone="success">{words.accepted}</Badge>
        ) : (
          <Button small kind="primary" busy={review.isPending} onClick={() => review.mutate(doc)}>
            {words.review}
          </Button>
        )}
      </div>
      <p>{summary}</p>
      {isCurrent && <Refusal error={review.error} />}
      {isCurrent && review.data && <Review proposed={review.data} onClose={review.reset} {...{ summary, yaml, accept }} />}
    </section>
  );
}

function Review({ proposed, summary, yaml, accept, onClose }: { proposed: Proposed; summary: string; yaml: string; accept: (proposed: Proposed) => void; onClose: () => void }): ReactNode {
  const [view, setView] = useState<'changes' | 'whole'>('changes');
  return (
    <Dialog
      size="full"
      title={words.proposal}
      description={summary}
      onClose={onClose}
      actions={
        <>
          <Button onClick={onClose}>{words.decline}</Button>
          <Button kind="primary" onClick={() => accept(proposed)}>
            {words.accept}
          </Button>
        </>
      }
    >
      {proposed.warnings.length > 0 && <Notice tone="warning">{proposed.warnings.map(({ message }, i) => <p key={i}>{message}</p>)}</Notice>}
      <div className="reviewed">
        <Tabs
          label={words.views}
          value={view}
          onChange={setView}
          tabs={[
            { id: 'changes', label: words.changes, content: <Compared inFull before={proposed.before} after={proposed.after} /> },
            { id: 'whole', label: words.whole, content: <pre className="mono padded">{yaml}</pre> },
          ]}
        />
      </div>
    </Dialog>
  );
}
