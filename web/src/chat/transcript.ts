import type { Schema } from '../api/client';

export type Message = Schema<'ChatMessage'>;
export type ChatSession = Schema<'ChatSession'>;
/** `after` is the number of the last message before its text began. */
type Token = Schema<'ChatToken'> & { after?: number };

/** A session as its stream has told it so far. */
export interface Transcript {
  session: ChatSession;
  /** Oldest first. */
  messages: Message[];
  /** What models are writing, one for each job. */
  writing: Token[];
}

export const isInTurn = ({ status }: { status?: string }): boolean => status === 'running' || status === 'awaiting_input';

/** Adds messages, of which a later revision takes an earlier one's place. */
export function withMessages(transcript: Transcript, more: Message[]): Transcript {
  const byId = new Map(transcript.messages.map((message) => [message.id, message]));
  for (const message of more) if (message.revision >= (byId.get(message.id)?.revision ?? 0)) byId.set(message.id, message);
  return { ...transcript, messages: [...byId.values()].sort((a, b) => a.number - b.number) };
}

export function withToken(writing: Token[], token: Token): Token[] {
  const earlier = writing.find(({ run_id, job }) => run_id === token.run_id && job === token.job);
  if (!earlier) return [...writing, token];
  return writing.map((each) => (each !== earlier ? each : token.restart ? token : { ...earlier, text: earlier.text + token.text }));
}

export function withEvent(transcript: Transcript, { token, message, session }: Schema<'ChatEvent'>): Transcript {
  if (token) return { ...transcript, writing: withToken(transcript.writing, { ...token, after: transcript.messages.at(-1)?.number }) };
  if (session) return { ...transcript, session, writing: isInTurn(session) ? transcript.writing : [] };
  if (!message) return transcript;
  // A reply takes the place of the text that it was.
  const isNew = !transcript.messages.some(({ id }) => id === message.id);
  const writing = isNew && message.role === 'assistant' ? [] : transcript.writing;
  return withMessages({ ...transcript, writing }, [message]);
}
