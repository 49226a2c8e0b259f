/** What this browser keeps between visits: its seats, each log's head, and the host key. */

import { Role, Shown, type Head, type TableInfo } from "fraylog-client";

/** A seat at a table, and the link that opens it. */
export interface KnownSeat {
  name: string;
  label: string;
  role: Role;
  link: string;
}

export interface Visit {
  tableId: string;
  title: string;
  /** The most powerful first. */
  seats: KnownSeat[];
  head?: Head;
  openedMs?: number;
  /** For a fork or an import: the last record that was copied. */
  copiedAt?: number;
  seenMs: number;
}

/** The first release kept one `seat` and its `link`. */
type StoredVisit = Omit<Visit, "seats"> & { seats?: KnownSeat[]; seat: string; link: string };

const VISIT = "fraylog.table.";
const READ = "fraylog.read.";
const SHOWN = "fraylog.shown.";
/** More would crowd out unsent commands. The head that is kept still holds a longer log to its hashes. */
const MOST_SHOWN_LETTERS = 1_000_000;
const HOST_KEY = "fraylog.host";
const RESERVED_ROLES = new Map([
  ["gm", Role.GM],
  ["spectator", Role.SPECTATOR],
]);

/** A browser may forbid storage or run out of it, and the fight goes on without. */
export function stored<T>(
  use: (storage: Storage) => T,
  which: "localStorage" | "sessionStorage" = "localStorage",
): T | undefined {
  try {
    return use(window[which]);
  } catch {
    return undefined;
  }
}

export const storedKeys = (prefix: string): string[] =>
  (stored(Object.keys) ?? []).filter((key) => key.startsWith(prefix));

export function visitTo(tableId: string): Visit | undefined {
  const kept = stored(
    (storage) => JSON.parse(storage.getItem(VISIT + tableId) ?? "") as StoredVisit,
  );
  if (!kept) return undefined;
  const { seats, seat: name, link, ...rest } = kept;
  const role = RESERVED_ROLES.get(name) ?? Role.PLAYER;
  return { ...rest, tableId, seats: seats ?? [{ name, label: name, role, link }] };
}

/** The tables that this browser has sat at, the latest first. */
export function visits(): Visit[] {
  return storedKeys(VISIT)
    .flatMap((key) => visitTo(key.slice(VISIT.length)) ?? [])
    .sort((a, b) => b.seenMs - a.seenMs);
}

/** The table's other seats stay as they are. */
export function rememberVisit(visit: Omit<Visit, "seats" | "seenMs">, seat: KnownSeat): void {
  const known = visitTo(visit.tableId);
  const others = known?.seats.filter(({ name, role }) => name !== seat.name || role !== seat.role);
  const seats = [seat, ...(others ?? [])].sort((a, b) => a.role - b.role);
  keep({ ...known, ...visit, seats, seenMs: Date.now() });
}

export function forgetHead(tableId: string): void {
  const known = visitTo(tableId);
  if (known) keep({ ...known, head: undefined });
  keepShown(tableId);
}

export function forgetVisit(tableId: string): void {
  for (const key of [VISIT + tableId, ...storedKeys(`${READ}${tableId}.`)])
    stored((storage) => storage.removeItem(key));
  keepShown(tableId);
}

/** What this browser was shown of a table's sealed records, to be checked when they are revealed. */
export const shownAt = (tableId: string): Shown =>
  stored((storage) => new Shown(storage.getItem(SHOWN + tableId) ?? undefined)) ?? new Shown();

/** With none, what was kept is forgotten. */
export function keepShown(tableId: string, shown?: Shown): void {
  const text = shown?.save();
  stored((storage) => {
    if (text === undefined) storage.removeItem(SHOWN + tableId);
    else if (text.length <= MOST_SHOWN_LETTERS) storage.setItem(SHOWN + tableId, text);
  });
}

/** How far a seat's person has read here: the last record, or the last chapter's opening words. */
type Mark = "record" | "chapter";

const markKey = ({ tableId, role, seat }: TableInfo, mark: Mark) =>
  `${READ}${tableId}.${mark}.${role}.${seat}`;

export function readTo(info: TableInfo, mark: Mark = "record"): number | undefined {
  const kept = parseInt(stored((storage) => storage.getItem(markKey(info, mark))) ?? "");
  return Number.isNaN(kept) ? undefined : kept;
}

export function keepReadTo(info: TableInfo, number: number, mark: Mark = "record"): void {
  stored((storage) => storage.setItem(markKey(info, mark), String(number)));
}

function keep(visit: Visit): void {
  stored((storage) => storage.setItem(VISIT + visit.tableId, JSON.stringify(visit)));
}

export const hostKey = (): string | undefined =>
  stored((storage) => storage.getItem(HOST_KEY)) ?? undefined;

export function rememberHostKey(key: string): void {
  stored((storage) => storage.setItem(HOST_KEY, key));
}
