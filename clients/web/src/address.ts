/** What the address means. Tokens and keys are taken out of it, so that it is safe to share. */

import { hostKey, visitTo } from "./memory";

export type Place =
  | { page: "table"; tableId: string; link: string; at?: number }
  | { page: "host"; key: string }
  | { page: "start"; locked?: boolean; at?: number };

/** The page's own address, which is also its server's. */
export const here = (): string => location.origin + location.pathname;

/** A link to one record. It holds no token, so it opens from whatever seat its reader has. */
export const momentLink = (tableId: string, seq: number): string =>
  `${here()}#${new URLSearchParams({ table: tableId, at: String(seq) })}`;

/** Follow a link in this tab, staying on the address by which this browser reaches the server. */
export function enter(link: string): void {
  location.hash = link.slice(link.indexOf("#") + 1);
}

/** Read the address, and move any secret from it to this tab's history, where a reload finds it. */
export function arrive(): Place {
  const fields = new URLSearchParams(location.hash.slice(1));
  const kept = (history.state ?? {}) as { link?: string; key?: string };
  const tableId = fields.get("table");
  if (tableId) {
    const at = /^\d{1,9}$/.test(fields.get("at") ?? "") ? Number(fields.get("at")) : undefined;
    fields.delete("at");
    const link = fields.has("token")
      ? `${here()}#${fields}`
      : (kept.link ?? visitTo(tableId)?.link);
    if (!link) return { page: "start", locked: true, at };
    history.replaceState({ link }, "", `#${new URLSearchParams({ table: tableId })}`);
    return { page: "table", tableId, link, at };
  }
  const key = fields.get("host") || (kept.key ?? hostKey());
  if (!key || !fields.has("host")) return { page: "start" };
  history.replaceState({ key }, "", "#host");
  return { page: "host", key };
}
