/** What the address means. Tokens and keys are taken out of it, so that it is safe to share. */

import { hostKey, visitTo } from "./memory";

export type Place =
  | { page: "table"; tableId: string; link: string; at?: string }
  | { page: "host"; key: string }
  | { page: "start"; locked?: boolean; at?: string };

/** The page's own address, which is also its server's. */
export const here = (): string => location.origin + location.pathname;

const tableAddress = (table: string, at?: string): string =>
  `#${new URLSearchParams(at === undefined ? { table } : { table, at })}`;

/** A link to one record. It holds no token, so it opens from whatever seat its reader has. */
export const momentLink = (tableId: string, seq: number): string =>
  here() + tableAddress(tableId, String(seq));

/** Follow a link in this tab, staying on the address by which this browser reaches the server. */
export function enter(link: string): void {
  location.hash = link.slice(link.indexOf("#") + 1);
}

/** The host's page, at the step that these fields name. */
export const hostAddress = (fields: Record<string, string>): string =>
  ["#host", String(new URLSearchParams(fields))].filter(Boolean).join("&");

/** What this entry of the tab's history holds. It outlasts a reload, even where storage is forbidden. */
export const heldInHistory = (): Record<string, unknown> =>
  (history.state ?? {}) as Record<string, unknown>;

export function holdInHistory(values: Record<string, unknown>, address?: string): void {
  try {
    history.replaceState({ ...heldInHistory(), ...values }, "", address);
  } catch {
    // A browser limits how much an entry holds, and how often it changes.
  }
}

/** Put the record being looked at in the address, where a reload finds it. */
export function showMoment(tableId: string, seq?: number): void {
  // The tab may have gone elsewhere since.
  if (new URLSearchParams(location.hash.slice(1)).get("table") === tableId)
    holdInHistory({}, tableAddress(tableId, seq?.toString()));
}

/** The seat that a notification names, if this browser has it, or else its most powerful one. */
function knownLink(tableId: string, seat: string | null): string | undefined {
  const seats = visitTo(tableId)?.seats ?? [];
  return (seats.find(({ name }) => name === seat) ?? seats[0])?.link;
}

/** Read the address, and move any secret from it to this tab's history, where a reload finds it. */
export function arrive(): Place {
  const fields = new URLSearchParams(location.hash.slice(1));
  const kept = heldInHistory() as { link?: string; key?: string };
  const tableId = fields.get("table");
  if (tableId) {
    const at = fields.get("at") ?? undefined;
    fields.delete("at");
    const link = fields.has("token")
      ? `${here()}#${fields}`
      : (kept.link ?? knownLink(tableId, fields.get("seat")));
    if (!link) return { page: "start", locked: true, at };
    history.replaceState({ link }, "", tableAddress(tableId, at));
    return { page: "table", tableId, link, at };
  }
  const key = fields.get("host") || (kept.key ?? hostKey());
  if (!key || !fields.has("host")) return { page: "start" };
  fields.delete("host");
  history.replaceState({ ...kept, key }, "", hostAddress(Object.fromEntries(fields)));
  return { page: "host", key };
}
