/** What this browser keeps between visits: its seats, each log's head, and the host key. */

import type { Head } from "fraylog-client";

export interface Visit {
  title: string;
  seat: string;
  link: string;
  head?: Head;
  seenMs: number;
}

const VISIT = "fraylog.table.";
const HOST_KEY = "fraylog.host";

/** A browser may forbid storage or run out of it, and the fight goes on without. */
function stored<T>(use: (storage: Storage) => T): T | undefined {
  try {
    return use(localStorage);
  } catch {
    return undefined;
  }
}

export function visitTo(tableId: string): Visit | undefined {
  return stored((storage) => JSON.parse(storage.getItem(VISIT + tableId) ?? "") as Visit);
}

/** The tables that this browser has sat at, the latest first. */
export function visits(): Visit[] {
  return (stored(Object.keys) ?? [])
    .flatMap((key) => (key.startsWith(VISIT) ? (visitTo(key.slice(VISIT.length)) ?? []) : []))
    .sort((a, b) => b.seenMs - a.seenMs);
}

export function rememberVisit(tableId: string, visit: Visit): void {
  stored((storage) => storage.setItem(VISIT + tableId, JSON.stringify(visit)));
}

export function forgetVisit(tableId: string): void {
  stored((storage) => storage.removeItem(VISIT + tableId));
}

export const hostKey = (): string | undefined =>
  stored((storage) => storage.getItem(HOST_KEY)) ?? undefined;

export function rememberHostKey(key: string): void {
  stored((storage) => storage.setItem(HOST_KEY, key));
}
