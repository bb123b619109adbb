import { parse } from '../json';
import { urlOf } from './request';

export const retryAfter = 2000;

interface Following<Told> {
  path: Record<string, string>;
  /** The id of the last event that is known already. */
  after?: number;
  signal: AbortSignal;
  onEvent: (event: Told) => void;
  onOffline?: (isOffline: boolean) => void;
  /** A stream does not say why it was refused, so the reader must ask. */
  onRefused?: () => void;
}

/**
 * Follows server-sent events with no gap, until the signal ends it. A browser would give up at a proxy's 502,
 * so this connects again by itself. A hidden tab lets go, since plain HTTP has six connections for all tabs.
 */
export function follow<Told>(route: string, { path, after, signal, onEvent, onOffline, onRefused }: Following<Told>): void {
  let source: EventSource | undefined;
  let timer: number | undefined;
  function disconnect(): void {
    clearTimeout(timer);
    source?.close();
  }
  function connect(): void {
    disconnect();
    if (document.hidden || signal.aborted) return;
    let hasOpened = false;
    source = new EventSource(urlOf(route, { path, query: { after } }));
    source.onopen = () => {
      hasOpened = true;
      onOffline?.(false);
    };
    source.onmessage = ({ data, lastEventId }: MessageEvent<string>) => {
      after = Number(lastEventId) || after;
      onEvent(parse(data) as Told);
    };
    source.onerror = () => {
      const isRefused = source?.readyState === EventSource.CLOSED;
      disconnect();
      timer = window.setTimeout(connect, retryAfter);
      if (!hasOpened) onOffline?.(true);
      if (isRefused) onRefused?.();
    };
  }
  document.addEventListener('visibilitychange', connect, { signal });
  signal.addEventListener('abort', disconnect);
  connect();
}
