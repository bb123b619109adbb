import { useRef, type ReactNode } from 'react';
import { Button, Notice, toast, toastError } from '../ui';
import { t } from '../wording';
import { Field } from './Field';

export interface Source {
  text: string;
  /** That of the file that it came from. */
  name?: string;
}

/** The most that the server takes in one request. */
const largestFile = 8 << 20;
/** A box with more than this in it would freeze the page. */
const longestShown = 300_000;

interface TextOrFileProps {
  label: string;
  accept: string;
  source: Source;
  onChange: (source: Source) => void;
}

/** A text that is typed, pasted, or read from a file that is chosen or dropped. */
export function TextOrFile({ label, accept, source, onChange }: TextOrFileProps): ReactNode {
  const chooser = useRef<HTMLInputElement>(null);
  const read = (file: File | undefined): void => {
    if (!file) return;
    if (file.size > largestFile) return toast(t.editor.transfer.tooLarge(file.name), 'danger');
    const reader = new FileReader(); // Unlike `file.text()`, it heeds the byte order mark of UTF-16.
    reader.onload = () => onChange({ text: reader.result as string, name: file.name });
    reader.onerror = () => toastError(reader.error);
    reader.readAsText(file);
  };
  const choose = (
    <Button small icon="mdi:file-upload-outline" onClick={() => chooser.current?.click()}>
      {t.editor.transfer.chooseFile}
    </Button>
  );
  return (
    <Field label={label} aside={choose}>
      {({ id }) => (
        <>
          <input ref={chooser} hidden type="file" accept={accept} value="" onChange={(event) => read(event.target.files?.[0])} />
          {source.text.includes('\uFFFD') && <Notice tone="warning">{t.files.notUtf8}</Notice>}
          {source.text.length > longestShown ? (
            <Notice tone="neutral" actions={<Button small onClick={() => onChange({ text: '' })}>{t.editor.transfer.clear}</Button>}>
              {t.editor.transfer.tooLong(source.text.length)}
            </Notice>
          ) : (
            <textarea
              id={id}
              autoFocus
              className="input mono"
              rows={14}
              spellCheck={false}
              value={source.text}
              onChange={(event) => onChange({ ...source, text: event.target.value })}
              onDrop={(event) => {
                if (event.dataTransfer.files.length === 0) return;
                event.preventDefault();
                read(event.dataTransfer.files[0]);
              }}
            />
          )}
        </>
      )}
    </Field>
  );
}
