import { useMutation } from '@tanstack/react-query';
import { useEffect, useRef, type ReactNode } from 'react';
import { fileOf, uploadFile } from '../api/files';
import { FileView, Icon, IconButton, Notice } from '../ui';
import { t } from '../wording';
import type { ControlProps } from './context';

/** Uploads a file as soon as it is chosen, or dropped on it. */
export function FileControl({ id, value, onChange, required, describedBy }: ControlProps): ReactNode {
  const chooser = useRef<HTMLInputElement>(null);
  // The options are those of the last drawing, so what was typed meanwhile is kept.
  const upload = useMutation({ mutationFn: uploadFile, onSuccess: (stored) => onChange(stored), gcTime: 0 });
  useEffect(() => {
    chooser.current?.setCustomValidity(upload.isPending ? t.files.uploading : '');
    if (upload.error && chooser.current) chooser.current.value = '';
  }, [upload.isPending, upload.error]);

  const file = fileOf(value);
  if (file) {
    return (
      <FileView file={file}>
        <IconButton id={id} small icon="mdi:close" label={t.files.remove(file.name)} onClick={() => onChange(undefined)} />
      </FileView>
    );
  }
  return (
    <>
      <div className="row">
        <input ref={chooser} {...{ id, required }} type="file" className="file-chooser grow" aria-describedby={describedBy} onChange={({ target }) => target.files?.[0] && upload.mutate(target.files[0])} />
        {upload.isPending && <Icon name="mdi:loading" spin />}
      </div>
      {upload.error && <Notice tone="danger">{upload.error.message}</Notice>}
    </>
  );
}
