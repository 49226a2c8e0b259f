/** A scenario's `map`. What lies beyond the rim stays in it, and comes back if the map grows. */

import { create } from "@bufbuild/protobuf";
import { DoorSchema, Grid, MapSchema, PictureSchema, TerrainSchema } from "fraylog-client";
import type { Door, Map as GroundMap, RuleSet, Terrain } from "fraylog-client";
import { geometryOf, PITCH, type Box, type Geometry, type Point } from "../../board/geometry";
import { itemsIn, keysIn, shown, without, type Keys } from "./keys";

export type Measure = "radius" | "width" | "height";

export const MEASURES: Measure[] = ["radius", "width", "height"];
export const DOOR_FLAGS = ["open", "locked", "secret"] as const;
export type DoorFlags = Record<(typeof DOOR_FLAGS)[number], boolean>;

const MOST_CELLS = 40_000;
const MOST_RADIUS = 114;
/** An `image_box` is in thousandths of the distance between cells. */
const BOX_UNITS = 1000 / PITCH;

export const liesOnEdges = ({ look }: Terrain): boolean =>
  look === "barrier" || look.endsWith("wall");
export const pairOf = ({ x, y }: Point): number[] => [x, y];

/** Any map can have these, and `start` is painted as terrain is. A rule set lists only the kinds of terrain that are its own. */
const COMMON_TERRAIN = [
  create(TerrainSchema, { key: "barriers", label: "Barrier", look: "barrier" }),
  create(TerrainSchema, { key: "dark", label: "Darkness", look: "dark" }),
  create(TerrainSchema, { key: "start", label: "Party's start", look: "start" }),
];

function kindsOfTerrain({ map }: RuleSet): Terrain[] {
  const own = map?.terrain ?? [];
  return [...own, ...COMMON_TERRAIN.filter(({ key }) => own.every((each) => each.key !== key))];
}

export function cellIn(value: unknown): Point | undefined {
  const [x, y, ...more] = itemsIn(value);
  const whole = Number.isInteger(x) && Number.isInteger(y) && !more.length;
  return whole ? { x: Number(x), y: Number(y) } : undefined;
}

/** The one cell of a place, or the two that an edge or a door lies between. */
export function cellsIn(place: unknown): Point[] {
  const cells = keysIn(place).between ?? place;
  return [cells, ...itemsIn(cells)].flatMap((each) => cellIn(each) ?? []);
}

export function measuresOf(keys: Keys, { map }: RuleSet): Measure[] {
  const isHexagon = !("width" in keys || "height" in keys) && ("radius" in keys || !map?.width);
  return map?.grid === Grid.HEX && isHexagon ? ["radius"] : ["width", "height"];
}

/** The largest that a measure can be while the others stay as they are. */
export function mostOf(measure: Measure, map: GroundMap): number {
  if (measure === "radius") return MOST_RADIUS;
  return Math.floor(MOST_CELLS / (measure === "width" ? map.height : map.width));
}

/** The map's bare cells. A size that could not be played is drawn as the nearest that can. */
export function bareMap(keys: Keys, ruleSet: RuleSet): GroundMap {
  const map = create(MapSchema, { grid: ruleSet.map?.grid });
  const given = (measure: Measure) => Number(keys[measure]) || ruleSet.map?.[measure] || 1;
  for (const measure of measuresOf(keys, ruleSet)) map[measure] = 1;
  for (const measure of measuresOf(keys, ruleSet)) {
    map[measure] = Math.max(1, Math.min(Math.round(given(measure)), mostOf(measure, map)));
  }
  return map;
}

export const geometryFor = (keys: Keys, ruleSet: RuleSet): Geometry =>
  geometryOf(bareMap(keys, ruleSet));

/** Where the picture lies, in the board's units. */
export function pictureBox({ image_box }: Keys, { bounds }: Geometry): Box {
  const given = itemsIn(image_box).filter((each) => typeof each === "number");
  const [x = 0, y = 0, width = 0, height = 0] = given.map((each) => each / BOX_UNITS);
  return width > 0 && height > 0 ? { x, y, width, height } : bounds;
}

/** A box in the board's units, as an `image_box`. */
export const boxKeys = ({ x, y, width, height }: Box): number[] =>
  [x, y, width, height].map((each) => Math.round(each * BOX_UNITS));

const NOTHING: unknown[] = [];
const drawings = new WeakMap<unknown[], Map<string, unknown>>();

/** A list that a stroke leaves alone gives the same drawing as before, which the board then keeps. */
function drawnOnce<T>(list: unknown, name: string, draw: (places: unknown[]) => T): T {
  const places = Array.isArray(list) ? (list as unknown[]) : NOTHING;
  const known = drawings.get(places) ?? new Map<string, unknown>();
  drawings.set(places, known);
  if (!known.has(name)) known.set(name, draw(places));
  return known.get(name) as T;
}

/** The map to draw. */
export function groundMap(keys: Keys, ruleSet: RuleSet): GroundMap {
  const map = bareMap(keys, ruleSet);
  const geometry = geometryOf(map);
  const size = [ruleSet.name, map.radius, map.width, map.height].join();
  map.terrain = kindsOfTerrain(ruleSet).map((kind) =>
    drawnOnce(keys[kind.key], `${size} ${kind.key}`, (list) => drawnTerrain(kind, list, geometry)),
  );
  map.doors = drawnOnce(keys.doors, size, (list) => drawnDoors(list, geometry));
  if (keys.image) {
    const [left, top, width, height] = boxKeys(pictureBox(keys, geometry));
    map.picture = create(PictureSchema, { image: shown(keys.image), left, top, width, height });
  }
  return map;
}

const isWithin = (geometry: Geometry, place: unknown) =>
  cellsIn(place).every((cell) => geometry.has(cell));

function drawnTerrain(kind: Terrain, list: unknown[], geometry: Geometry): Terrain {
  const { key, label, look } = kind;
  const places = list.filter((place) => isWithin(geometry, place)).map(cellsIn);
  const covered = liesOnEdges(kind)
    ? { edges: places.flatMap(([a, b]) => (a && b ? { a, b } : [])) }
    : { cells: places.flat() };
  return create(TerrainSchema, { key, label, look, ...covered });
}

function drawnDoors(list: unknown[], geometry: Geometry): Door[] {
  return list.flatMap((door) => {
    const [a, b] = cellsIn(door);
    const flags = Object.fromEntries(DOOR_FLAGS.map((flag) => [flag, keysIn(door)[flag] === true]));
    const isDrawn = a && b && isWithin(geometry, door);
    return isDrawn ? create(DoorSchema, { between: { a, b }, ...flags }) : [];
  });
}

/** The keys of a map that list cells, edges or doors. */
export const listKeys = (ruleSet: RuleSet): string[] => [
  ...kindsOfTerrain(ruleSet).map(({ key }) => key),
  "doors",
];

/** The map's keys as they are played: with its size, and only what is on it. */
export function groundKeys(keys: Keys, ruleSet: RuleSet): Keys {
  const map = bareMap(keys, ruleSet);
  const geometry = geometryOf(map);
  const lists = listKeys(ruleSet).map(
    (key) => [key, itemsIn(keys[key]).filter((place) => isWithin(geometry, place))] as const,
  );
  const measures = measuresOf(keys, ruleSet).map((measure) => [measure, map[measure]] as const);
  return {
    ...Object.fromEntries(measures),
    ...without(keys, ...listKeys(ruleSet), ...measuresOf(keys, ruleSet)),
    ...Object.fromEntries(lists.filter(([, places]) => places.length)),
  };
}

export function countBeyondTheRim(keys: Keys, { terrain, doors }: GroundMap): number {
  const beyond = ({ key, cells, edges }: Terrain) =>
    itemsIn(keys[key]).length - cells.length - edges.length;
  return terrain.reduce(
    (sum, each) => sum + beyond(each),
    itemsIn(keys.doors).length - doors.length,
  );
}
