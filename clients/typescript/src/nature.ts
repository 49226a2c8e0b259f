/** What sort of record one is: by its body, or if it is sealed on the server's word. */

import type { Body } from "./body.js";
import type { Update } from "./gen/fraylog/v1/record_pb.js";

/** The kinds of line that tell of the table and not of the fight. */
const ABOUT_THE_TABLE = new Set([
  ...["forked", "history-lost", "noted", "revealed", "edition-set", "joined", "assigned"],
  ...["seat-set", "seat-renamed", "seat-removed", "order-given"],
  ...["clock-set", "time-limit-set", "sharing-set"],
]);

export function nature({ seq, events, answersDecision, chapter }: Body) {
  const has = (kind: string) => events.some(({ event }) => event === kind);
  return {
    failed: has("failed"),
    lostHistory: has("history-lost"),
    objection: has("noted") && events[0]?.objection === true,
    outlastsRewinds: seq > 0 && !answersDecision && !chapter && !has("ruled") && !has("rewound"),
  };
}

export function sealedNature({ sealed, ruling, chapter, lines = [] }: Partial<Update>) {
  return {
    failed: sealed?.failed ?? false,
    lostHistory: lines.some((line) => line.kind === "history-lost"),
    objection: lines.some(({ facts }) => facts.objection?.kind.value === true),
    outlastsRewinds: !ruling && !chapter && lines.some((line) => ABOUT_THE_TABLE.has(line.kind)),
  };
}
