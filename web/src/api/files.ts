import { asNumber, asText, isObject, type Json, type JsonObject } from '../json';
import { request, respond, urlOf } from './request';

/** A value that refers to stored bytes. */
export interface StoredFile {
  id: string;
  name: string;
  mediaType: string;
  size: number;
}

export function fileOf(value: Json | undefined): StoredFile | undefined {
  if (!isObject(value) || !/^[A-Z2-7]{26}$/.test(asText(value.file_id)) || Object.keys(value).length !== 4) return undefined;
  return { id: asText(value.file_id), name: asText(value.name), mediaType: asText(value.media_type), size: asNumber(value.size) ?? 0 };
}

export const fileUrl = ({ id }: StoredFile): string => urlOf('/files/{id}', { path: { id } });

export const uploadFile = async (file: File): Promise<JsonObject> => (await request('POST', '/files', { query: { name: file.name }, body: file })) as JsonObject;

/** Reads no more of a file than so many bytes, as text. */
export async function fetchStart({ id, mediaType }: StoredFile, most: number): Promise<string> {
  const reader = (await respond('GET', '/files/{id}', { path: { id } })).body?.getReader();
  const decoder = decoderFor(/charset="?([\w-]+)/i.exec(mediaType)?.[1]);
  let text = '';
  for (let left = most; reader && left > 0; ) {
    const { value } = await reader.read();
    if (!value) return text + decoder.decode();
    text += decoder.decode(value.subarray(0, left), { stream: true });
    left -= value.length;
  }
  await reader?.cancel();
  return text;
}

function decoderFor(charset: string | undefined): TextDecoder {
  try {
    return new TextDecoder(charset);
  } catch {
    return new TextDecoder(); // The page says so, if that garbles anything.
  }
}
