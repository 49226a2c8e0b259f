/** A tapped place on the map, and the commands that would change it. */

import { create } from "@bufbuild/protobuf";
import {
  command,
  TerrainSchema,
  type Door,
  type Edge,
  type Map as GroundMap,
  type Offer,
  type Plain,
} from "fraylog-client";
import type { Tap } from "../board/Board";
import { isConjured } from "../board/Conjured";
import {
  PITCH,
  acrossNearestEdge,
  distance,
  geometryOf,
  sameCell,
  type Point,
} from "../board/geometry";
import { liesOnEdges } from "../board/Ground";
import { cellsOf } from "./values";

/** A cell, and the neighbor beyond the side of it that was nearest the tap, if the map has one. */
export interface MapSpot {
  cell: Point;
  across?: Point;
  /** True when the tap was on a door there, and not merely in a cell beside one. */
  onDoor: boolean;
}

export type Labelled = Pick<Offer, "label" | "command">;

/** How far from its edge a tap still counts as one on a door. */
const DOOR_REACH = 0.22 * PITCH;
/** A token's point and ring lie over the door that it stands at. */
const DOOR_REACH_UNDER_A_TOKEN = 0.13 * PITCH;

export function spotAt(map: GroundMap, { cell, point, figure, door, byKey }: Tap): MapSpot {
  const geometry = geometryOf(map);
  if (door?.a && door.b) return { cell: door.a, across: door.b, onDoor: true };
  const across = acrossNearestEdge(geometry, point);
  const spot = { cell, across: geometry.has(across) ? across : undefined, onDoor: false };
  const [far, near] = [across, cell].map((each) => distance(geometry.center(each), point) ** 2);
  const fromEdge = ((far ?? 0) - (near ?? 0)) / (2 * PITCH);
  const aimed = byKey ? !figure : fromEdge <= (figure ? DOOR_REACH_UNDER_A_TOKEN : DOOR_REACH);
  return { ...spot, onDoor: aimed && doorAt(map, spot) !== undefined };
}

const isAt = ({ cell, across }: MapSpot, edge?: Edge): boolean =>
  [cell, across].every((end) => sameCell(end, edge?.a) || sameCell(end, edge?.b));

export const doorAt = ({ doors }: GroundMap, spot: MapSpot): Door | undefined =>
  doors.find(({ between }) => isAt(spot, between));

/** The one of a door's two cells that is not among those, if the other is. */
export function beyond({ cell, across }: MapSpot, cells: Point[]): Point | undefined {
  const holds = (end?: Point) => cells.some((each) => sameCell(each, end));
  return holds(cell) ? across : holds(across) ? cell : undefined;
}

export const worksDoor = ({ command }: Offer, kind: string, to?: Point): boolean =>
  command?.kind === kind && sameCell(cellsOf(command.args.to)[0], to);

const ruling = (label: string, kind: string, args: Record<string, Plain>): Labelled => ({
  label,
  command: command(kind, args),
});
const plain = ({ x, y }: Point): Point => ({ x, y });

/** Any map can be given these, but one is sent without them until it has some. */
const UNLISTED = [
  create(TerrainSchema, { key: "barriers", label: "Barrier", look: "barrier" }),
  create(TerrainSchema, { key: "dark", label: "Darkness", look: "dark" }),
];

const kindsOf = ({ terrain }: GroundMap) => [
  ...terrain.filter(({ look }) => !isConjured(look)),
  ...UNLISTED.filter((kind) => !terrain.some(({ key }) => key === kind.key)),
];

/** What the GM can do to the edge. `hides` is whether the table can keep a secret. */
export function edgeRulings(map: GroundMap, spot: MapSpot, hides: boolean): Labelled[] {
  if (!spot.across) return [];
  const [ends, door] = [{ at: plain(spot.cell), to: plain(spot.across) }, doorAt(map, spot)];
  const { open = false, locked = false, secret = false } = door ?? {};
  const set = (label: string, change: Record<string, Plain>) =>
    ruling(label, "door", { ...ends, state: open ? "open" : "shut", locked, secret, ...change });
  if (door) {
    return [
      ...(secret ? [ruling("Show the secret door", "show-door", ends)] : []),
      open ? set("Set it shut", { state: "shut" }) : set("Set it open", { state: "open" }),
      set(locked ? "Unlock it" : "Lock it", { locked: !locked }),
      ...(hides && !secret ? [set("Make it secret", { secret: true })] : []),
      set("Remove the door", { state: "gone" }),
    ];
  }
  const kinds = kindsOf(map).filter(({ look }) => liesOnEdges(look));
  return [
    ...kinds.map(({ key, label, edges }) => {
      const present = !edges.some((edge) => isAt(spot, edge));
      return ruling(changeOf(label, present), "barrier", { ...ends, key, present });
    }),
    set("Add a door", {}),
    ...(hides ? [set("Add a secret door", { secret: true })] : []),
  ];
}

/** What the GM can do to the cell. The form then takes a second corner, for a whole block. */
export function cellRulings(map: GroundMap, { cell }: MapSpot): Labelled[] {
  const hasDark = map.terrain.some(({ look }) => look === "dark");
  return kindsOf(map)
    .filter(({ look }) => !liesOnEdges(look))
    .flatMap(({ key, label, look, cells }) => {
      const isThere = cells.some((each) => sameCell(each, cell));
      // A dark cell is not drawn dark while a light falls on it.
      const changes = look === "dark" && hasDark && !isThere ? [true, false] : [!isThere];
      return changes.map((present) =>
        ruling(changeOf(label, present), "terrain", { key, present, at: plain(cell) }),
      );
    });
}

const changeOf = (label: string, present: boolean) =>
  `${present ? "Add" : "Remove"} ${label.toLowerCase()}`;
