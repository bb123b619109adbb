import './file.css';
import { useQuery } from '@tanstack/react-query';
import { useState, type ReactNode } from 'react';
import { fetchStart, fileUrl, type StoredFile } from '../api/files';
import { t } from '../wording';
import { Button, IconButton } from './Button';
import { Dialog } from './Dialog';
import { Icon } from './Icon';
import { Loaded, Notice } from './states';

const words = t.files;
const shownBytes = 100_000;

/** SVG and HTML are shown as the text that they are, so nothing in them runs. */
function kindOf({ mediaType }: StoredFile): 'image' | 'text' | undefined {
  const type = mediaType.toLowerCase().replace(/\s*;.*/, '');
  if (/^image\/(png|jpeg|gif|webp|avif)$/.test(type)) return 'image';
  return /^text\/|[/+](json|xml|yaml)$/.test(type) ? 'text' : undefined;
}

/** A file's name and size, with the ways to see it. */
export function FileView({ file, children }: { file: StoredFile; children?: ReactNode }): ReactNode {
  const [open, setOpen] = useState(false);
  const [name, kind] = [file.name || words.unnamed, kindOf(file)];
  return (
    <span className="file">
      <Icon name={kind === 'image' ? 'mdi:file-image-outline' : kind ? 'mdi:file-document-outline' : 'mdi:file-outline'} />
      <span className="file-name" title={file.mediaType}>
        <bdi>{name}</bdi> <span className="muted">{words.size(file.size)}</span>
      </span>
      {kind && <IconButton small icon="mdi:eye-outline" label={words.view(name)} onClick={() => setOpen(true)} />}
      <a className="button quiet compact square" href={fileUrl(file)} download aria-label={words.download(name)} title={words.download(name)}>
        <Icon name="mdi:download-outline" size={16} />
      </a>
      {children}
      {open && (
        <Dialog
          title={name}
          description={`${file.mediaType} · ${words.size(file.size)}`}
          size="wide"
          onClose={() => setOpen(false)}
          actions={
            <>
              <Button onClick={() => setOpen(false)}>{t.actions.close}</Button>
              <a className="button primary" href={fileUrl(file)} download>
                {words.downloadIt}
              </a>
            </>
          }
        >
          {kind === 'image' ? <Picture file={file} name={name} /> : <Text file={file} name={name} />}
        </Dialog>
      )}
    </span>
  );
}

function Picture({ file, name }: { file: StoredFile; name: string }): ReactNode {
  const [broken, setBroken] = useState(false);
  return broken ? <Notice tone="warning">{words.noImage}</Notice> : <img className="file-picture" src={fileUrl(file)} alt={name} onError={() => setBroken(true)} />;
}

function Text({ file, name }: { file: StoredFile; name: string }): ReactNode {
  const query = useQuery({ queryKey: ['file', file.id], queryFn: () => fetchStart(file, shownBytes), staleTime: 'static', gcTime: 0 });
  return (
    <Loaded query={query}>
      {(text) => (
        <>
          {file.size > shownBytes && <Notice tone="neutral">{words.onlyStart(shownBytes)}</Notice>}
          {text.includes('\uFFFD') && <Notice tone="warning">{words.notUtf8}</Notice>}
          <textarea className="input mono file-text" readOnly wrap="off" aria-label={name} value={text} />
        </>
      )}
    </Loaded>
  );
}
