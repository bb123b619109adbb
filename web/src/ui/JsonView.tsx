import { useMemo, useState, type ReactNode } from 'react';
import { fileOf } from '../api/files';
import { entriesOf, isNumber, isObject, pretty, type Json } from '../json';
import { t } from '../wording';
import { IconButton } from './Button';
import { FileView } from './FileView';
import { Icon } from './Icon';
import { copyText } from './transfer';

const pageOfItems = 50;
const pageOfText = 1000;

/** Shows a value of any size: only what is unfolded and paged in is drawn. */
export function JsonView({ value, label }: { value: Json; label: string }): ReactNode {
  return (
    <div className="json" role="group" aria-label={label}>
      <IconButton small className="json-copy" icon="mdi:content-copy" label={t.value.copy(label)} onClick={() => void copyText(pretty(value))} />
      {sizeOf(value) > 0 ? <Members value={value} depth={0} /> : <Scalar value={value} />}
    </div>
  );
}

function sizeOf(value: Json): number {
  return Array.isArray(value) ? value.length : isObject(value) && !fileOf(value) ? Object.keys(value).length : 0;
}

function Members({ value, depth }: { value: Json; depth: number }): ReactNode {
  const [shown, setShown] = useState(pageOfItems);
  const members = useMemo(
    () => (Array.isArray(value) ? value.slice(0, shown).map((item, i) => [String(i), item] as const) : entriesOf(value).slice(0, shown)),
    [value, shown],
  );
  const left = sizeOf(value) - shown;
  return (
    <ul className="plain-list">
      {members.map(([name, item]) => (
        <Member key={name} name={name} value={item} depth={depth} startsOpen={depth < 2 && members.length <= 10} />
      ))}
      {left > 0 && (
        <li>
          <button type="button" className="link" onClick={() => setShown(shown + pageOfItems)}>
            {t.value.moreItems(left)}
          </button>
        </li>
      )}
    </ul>
  );
}

function Member({ name, value, depth, startsOpen }: { name: string; value: Json; depth: number; startsOpen: boolean }): ReactNode {
  const [open, setOpen] = useState(startsOpen);
  const size = sizeOf(value);
  const key = <span className="code-key">{name}</span>;
  if (size === 0) {
    return (
      <li>
        {key}: <Scalar value={value} />
      </li>
    );
  }
  return (
    <li>
      <button type="button" className="json-fold" aria-expanded={open} onClick={() => setOpen(!open)}>
        <Icon name={open ? 'mdi:chevron-down' : 'mdi:chevron-right'} size={14} />
        {key} <span className="muted">{Array.isArray(value) ? t.value.items(size) : t.value.keys(size)}</span>
      </button>
      {open && <Members value={value} depth={depth + 1} />}
    </li>
  );
}

function Scalar({ value }: { value: Json }): ReactNode {
  const [shown, setShown] = useState(pageOfText);
  const file = fileOf(value);
  if (file) return <FileView file={file} />;
  if (typeof value !== 'string') return <span className={isNumber(value) ? 'code-number' : 'code-word'}>{pretty(value)}</span>;
  return (
    <>
      <span className="code-text">"{value.length > shown ? `${value.slice(0, shown)}…` : value}"</span>{' '}
      {value.length > shown && (
        <button type="button" className="link" onClick={() => setShown(shown + 20 * pageOfText)}>
          {t.value.moreText(value.length - shown)}
        </button>
      )}
    </>
  );
}
