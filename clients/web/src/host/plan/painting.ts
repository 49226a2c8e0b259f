/** Putting terrain on a map's cells, and walls and doors on its edges. */

import type { Map as GroundMap, Terrain } from "fraylog-client";
import { keyOf, type Point } from "../../board/geometry";
import { cellsIn, DOOR_FLAGS, liesOnEdges, pairOf, type DoorFlags } from "./ground";
import { alike, itemsIn, withValue, type Keys } from "./keys";

/** The two cells that share it. */
export type Edge = [Point, Point];

export const isBarrier = ({ look }: Terrain): boolean => look === "barrier";
export const isDarkness = ({ look }: Terrain): boolean => look === "dark";

const placeKey = (place: unknown) => cellsIn(place).map(keyOf).sort().join(" ");
const edgeKeys = ({ terrain }: GroundMap) => [
  ...terrain.filter(liesOnEdges).map(({ key }) => key),
  "doors",
];
const pairsOf = (edge: Edge) => edge.toSorted((a, b) => a.x - b.x || a.y - b.y).map(pairOf);

/** A cell has one kind of terrain in each layer. Darkness lies over the ground, and the start over that. */
export const layerOf = ({ look }: Terrain): number => ["dark", "start"].indexOf(look) + 1;

const keysOf = ({ terrain }: GroundMap, layer: number) =>
  terrain.filter((each) => !liesOnEdges(each) && layerOf(each) === layer).map(({ key }) => key);

export function withTerrain(keys: Keys, map: GroundMap, cells: Point[], kind: Terrain): Keys {
  return withPlaces(keys, keysOf(map, layerOf(kind)), cells.map(pairOf), kind.key);
}

export function withoutTerrain(keys: Keys, map: GroundMap, cells: Point[], layer: number): Keys {
  return withPlaces(keys, keysOf(map, layer), cells.map(pairOf));
}

/** The keys with these edges built as `kind`, or with none cleared of walls and doors. */
export function withWalls(keys: Keys, map: GroundMap, edges: Edge[], kind?: Terrain): Keys {
  return withPlaces(keys, edgeKeys(map), edges.map(pairsOf), kind?.key);
}

export function withDoors(keys: Keys, map: GroundMap, edges: Edge[], flags: DoorFlags): Keys {
  const set = Object.fromEntries(DOOR_FLAGS.flatMap((flag) => (flags[flag] ? [[flag, true]] : [])));
  const doors = edges.map((edge) => ({ between: pairsOf(edge), ...set }));
  return withPlaces(keys, edgeKeys(map), doors, "doors");
}

/**
 * The keys with these places in the list `into`, and in none of the other `lists`. A list that
 * is already so is left as it is: there is then nothing to undo, or to draw again.
 */
function withPlaces(keys: Keys, lists: string[], places: unknown[], into?: string): Keys {
  return lists.reduce((changed, key) => {
    const fresh = new Map(places.map((place) => [placeKey(place), place]));
    const before = itemsIn(keys[key]);
    const kept = before.filter((place) => {
      const at = placeKey(place);
      if (!fresh.has(at)) return true;
      return key === into && alike(place, fresh.get(at)) && fresh.delete(at);
    });
    const added = key === into ? [...fresh.values()] : [];
    if (kept.length === before.length && !added.length) return changed;
    const after = [...kept, ...added];
    return withValue(changed, [key], after.length ? after : undefined);
  }, keys);
}
