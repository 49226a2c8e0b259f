/** Whom the camera follows on a map too large to show everyone. */

import type { Token, View } from "fraylog-client";
import { distance } from "./geometry";

const NEAR_CELLS = 7;

/** Everyone; or else the seat's own, or else those near whoever is `picked` or is to act. */
export function groupsToFollow(
  { decisions }: View,
  watched: Token[],
  own?: string[],
  picked?: string,
): Token[][] {
  if (!own) return [watched];
  const mine = watched.filter(({ id, out }) => own.includes(id) && !out);
  const among = mine.length ? mine : watched;
  const explorer = watched.find(({ id }) => id === picked);
  const next =
    explorer ?? among.find(({ id }) => decisions.some(({ owner }) => owner === id)) ?? among[0];
  const head = (token?: Token) => token?.cells[0] ?? { x: 0, y: 0 };
  const near = watched.filter((token) => distance(head(token), head(next)) <= NEAR_CELLS);
  return [watched, mine.length ? [...new Set([...mine, ...near])] : [], explorer ? [] : mine, near];
}
