import { useState, type ReactNode } from 'react';
import { TypeIcon } from '../graph/NodeCard';
import { typeColor, type NodeType } from '../model/catalog';
import { search, shelvesOf, textsOfType } from '../model/search';
import { Icon } from '../ui';
import { t } from '../wording';
import { add, nextSpot } from './state/actions';
import { useCatalog, useEditor } from './state/store';

/** The media type under which a node type's id is dragged to the canvas. */
export const draggedType = 'application/x-weir-node-type';

function Types({ types, described }: { types: NodeType[]; described?: boolean }): ReactNode {
  const editor = useEditor();
  return (
    <ul className="plain-list">
      {types.map((type) => (
        <li key={type.id}>
          <button type="button" className="palette-item" title={type.description} draggable onDragStart={(event) => event.dataTransfer.setData(draggedType, type.id)} onClick={() => add(editor, type, { at: nextSpot(editor) })}>
            <TypeIcon icon={type.icon} color={typeColor(editor.catalog, type)} />
            <span className="grow">
              <span className="truncate">{type.name}</span>
              {described && <span className="muted small two-lines">{type.description}</span>}
            </span>
          </button>
        </li>
      ))}
    </ul>
  );
}

export function Palette(): ReactNode {
  const editor = useEditor();
  const shelves = shelvesOf(useCatalog());
  const [query, setQuery] = useState('');
  const found = query.trim() ? search(shelves.flatMap((shelf) => shelf.types), query, textsOfType) : undefined;
  return (
    <aside className="palette" aria-label={t.editor.palette.title}>
      <div className="search">
        <Icon name="mdi:magnify" size={16} />
        <input
          type="search"
          className="input"
          aria-label={t.editor.palette.search}
          placeholder={t.editor.palette.search}
          value={query}
          onChange={(event) => setQuery(event.target.value)}
          onKeyDown={(event) => event.key === 'Enter' && found?.[0] && add(editor, found[0], { at: nextSpot(editor) })}
        />
      </div>
      <div className="palette-list">
        {found?.length === 0 && <p className="muted small padded">{t.editor.palette.nothing}</p>}
        {found ? (
          <Types types={found} described />
        ) : (
          shelves.map(({ category, types }) => (
            <details key={category.name} open className="fold">
              <summary>
                <Icon name="mdi:chevron-right" size={16} />
                {category.label || t.editor.palette.other}
              </summary>
              <Types types={types} />
            </details>
          ))
        )}
      </div>
    </aside>
  );
}
