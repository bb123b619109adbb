import './coding.css';
import { useMemo, useState, type ReactNode } from 'react';
import { Link } from 'wouter';
import type { Schema } from '../../api/client';
import { useUserNames } from '../../api/names';
import { filesOfPatch, type PatchLine } from '../../model/patch';
import { Badge, Notice } from '../../ui';
import { t } from '../../wording';

const words = t.coding;
const verdictTones = { passed: 'success', failed: 'danger', missing: 'warning', stale: 'warning' } as const;
const lineTones = { added: 'success', removed: 'danger', note: 'neutral', same: undefined } as const;
/** Longer files, and the later ones of many, are drawn once they are opened. */
const [mostOpenLines, mostOpenFiles] = [1000, 50];

/** The commit that a question is about. With `page`, it only sums that up, and leads there. */
export function Change({ diff, page, isOpen }: { diff: Schema<'Diff'>; page?: string; isOpen: boolean }): ReactNode {
  const patches = useMemo(() => filesOfPatch(diff.patch ?? ''), [diff.patch]);
  const summary = (
    <div className="row wrap">
      <strong>{words.summary(diff.files.length, diff.repository)}</strong>
      <code className="muted grow">{words.range(diff.base.slice(0, 10), diff.commit.slice(0, 10))}</code>
      {page && (
        <Link href={page} className={isOpen ? 'button primary' : 'button'}>
          {isOpen ? words.open : words.see}
        </Link>
      )}
    </div>
  );
  if (page) return summary;
  return (
    <>
      {diff.evidence.length > 0 && (
        <section className="stack tight" aria-label={words.evidence}>
          <h2>{words.evidence}</h2>
          {diff.evidence.map((evidence) => (
            <Evidence key={evidence.gate} {...evidence} />
          ))}
        </section>
      )}
      {summary}
      {diff.truncated && <Notice tone="warning">{words.diffCut}</Notice>}
      {diff.files.map((file, i) => (
        <File key={file.path} file={file} lines={patches[i]} isEarly={i < mostOpenFiles} />
      ))}
    </>
  );
}

function Evidence({ gate, status, by = '', comments }: Schema<'Evidence'>): ReactNode {
  return (
    <details className="change-part" open={status === 'failed'}>
      <summary>
        <strong>{gate}</strong>
        <Badge tone={verdictTones[status]}>{words.verdicts[status]}</Badge>
        <span className="muted small">{useUserNames().get(by) ?? by.slice(0, 120)}</span>
      </summary>
      <pre tabIndex={0}>{comments}</pre>
    </details>
  );
}

function File({ file, lines, isEarly }: { file: Schema<'DiffFile'>; lines?: PatchLine[]; isEarly: boolean }): ReactNode {
  const [isOpen, setOpen] = useState(isEarly && (lines?.length ?? 0) <= mostOpenLines);
  return (
    <details className="change-part" open={isOpen} onToggle={({ currentTarget }) => setOpen(currentTarget.open)}>
      <summary>
        <code>{file.path}</code>
        {file.binary && <Badge tone="warning">{words.binary}</Badge>}
        <span className="change-count" data-tone="success">{`+${file.added}`}</span>
        <span className="change-count" data-tone="danger">{`−${file.removed}`}</span>
      </summary>
      {!lines && <p className="muted">{words.unshown}</p>}
      {isOpen && lines && (
        <div className="patch" tabIndex={0} role="group" aria-label={words.diffOf(file.path)}>
          <table>
            <tbody>
              {lines.map(({ kind, before, after, text }, i) => (
                <tr key={i} data-tone={lineTones[kind]}>
                  <td>{before}</td>
                  <td>{after}</td>
                  <td>{text}</td>
                </tr>
              ))}
            </tbody>
          </table>
        </div>
      )}
    </details>
  );
}
