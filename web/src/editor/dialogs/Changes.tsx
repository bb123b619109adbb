import type { ReactNode } from 'react';
import { titleOf as titleOfSetting } from '../../form/schema';
import { changeTones, NodeIcon } from '../../graph/NodeCard';
import { entriesOf, stringify, type Json } from '../../json';
import { settingSchema, typeOf, type Catalog, type NodeType } from '../../model/catalog';
import { isAlike, type Comparison, type Difference } from '../../model/compare';
import { configOf, findNode, titleOf, type DocNode } from '../../model/document';
import { Badge } from '../../ui';
import { t } from '../../wording';

const context = 30;
const longest = 240;

const written = (value: Json | undefined): string => (value === undefined ? t.editor.history.unset : typeof value === 'string' && value ? value : stringify(value));

/** Two texts, each from a little before where they part. */
function excerpts(before: string, after: string): string[] {
  let shared = 0;
  while (shared < before.length && before[shared] === after[shared]) shared++;
  const from = shared > 2 * context ? shared - context : 0;
  return [before, after].map((text) => (from > 0 ? '…' : '') + text.slice(from, from + longest) + (text.length > from + longest ? '…' : ''));
}

function Differences({ differences, type, inFull }: { differences: Difference[]; type?: NodeType; inFull?: boolean }): ReactNode {
  return differences.map(({ name, before, after }, i) => {
    const [old, fresh] = inFull ? [written(before), written(after)] : excerpts(written(before), written(after));
    return (
      <div key={i} className="difference">
        <span className="muted small">{titleOfSetting(name, settingSchema(type, name))}</span>
        {before !== undefined && <del data-tone="danger">{old}</del>}
        <ins data-tone="success">{fresh}</ins>
      </div>
    );
  });
}

/** Which ports are shown is plain from the graph. */
const settingsOf = (node: DocNode): Difference[] => entriesOf(configOf(node)).flatMap(([name, after]) => (name === 'ports' ? [] : [{ name, after }]));

/** A comparison, in words. */
export function Changes({ catalog, comparison, inFull }: { catalog: Catalog; comparison: Comparison; inFull?: boolean }): ReactNode {
  if (isAlike(comparison)) return <p className="muted">{t.editor.history.same}</p>;
  const edges = (change: string): number => [...comparison.edges.values()].filter((each) => each === change).length;
  return (
    <ul className="plain-list changes">
      {comparison.workflow.length > 0 && (
        <li>
          <strong>{t.editor.workflow.title}</strong>
          <Differences differences={comparison.workflow} inFull={inFull} />
        </li>
      )}
      {[...comparison.nodes].map(([id, { change, differences }]) => {
        const node = findNode(comparison.union, id);
        return (
          node && (
            <li key={id}>
              <div className="row">
                <NodeIcon catalog={catalog} node={node} />
                <strong className="grow truncate">{titleOf(node)}</strong>
                <Badge tone={changeTones[change]}>{t.graph.changes[change]}</Badge>
              </div>
              <Differences differences={inFull && change === 'added' ? settingsOf(node) : differences} type={typeOf(catalog, node)} inFull={inFull} />
            </li>
          )
        );
      })}
      {comparison.edges.size > 0 && <li className="muted">{t.editor.history.edges(edges('added'), edges('removed'))}</li>}
    </ul>
  );
}
