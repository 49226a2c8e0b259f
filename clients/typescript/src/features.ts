import { RefusalError } from "./errors.js";
import type { TableInfo } from "./gen/fraylog/v1/record_pb.js";

/** What this SDK understands beyond the first release's protocol. */
export const FEATURES: readonly string[] = [
  "archive-editions",
  "archive-changes",
  "archive-records-2",
  "archive-images",
  "maps",
  "hidden",
  "chapters",
];

/** The table, unless it needs a feature that this SDK lacks. */
export function understood(table: TableInfo): TableInfo {
  const name = table.features.find((each) => !FEATURES.includes(each));
  if (name === undefined) return table;
  const message = `This table needs the feature "${name}", which this client lacks: upgrade it.`;
  throw new RefusalError("too-new", "", message);
}
