/** What a tap or a drag does to the map, for each brush. */

import type { Map as GroundMap } from "fraylog-client";
import {
  acrossNearestEdge,
  cellsAlong,
  distance,
  geometryOf,
  PITCH,
  sameCell,
} from "../../board/geometry";
import type { Geometry, Point } from "../../board/geometry";
import { boxKeys, liesOnEdges, pictureBox, type DoorFlags } from "../plan/ground";
import type { Keys } from "../plan/keys";
import { layerOf, withDoors, withoutTerrain, withTerrain, withWalls } from "../plan/painting";
import { isBarrier, type Edge } from "../plan/painting";
import { cornersAlong, edgesThrough, nearestCorner, sameCorner } from "./corners";
import { dragged } from "./pictureBoxes";

/** A line always ends at the corner nearest the pointer, but keeps it only once it is this much nearer. */
const WAVER = 0.15 * PITCH;

/** The brushes that are not a kind of terrain. A terrain's brush is its key. */
export const TOOLS = {
  door: " door",
  eraseCells: " erase cells",
  eraseEdges: " erase edges",
  picture: " picture",
  pan: " pan",
};

export interface Brush {
  name: string;
  door: DoorFlags;
}

export const FIRST_BRUSH: Brush = { name: "", door: { open: false, locked: false, secret: false } };

/** The brush, or if this map has no use for it, the one to go on with. */
export function usableBrush(brush: Brush, { terrain, picture }: GroundMap): Brush {
  if (brush.name === TOOLS.picture && !picture) return { ...brush, name: TOOLS.pan };
  if ([...Object.values(TOOLS), ...terrain.map(({ key }) => key)].includes(brush.name))
    return brush;
  return { ...brush, name: terrain.find(isBarrier)?.key ?? TOOLS.pan };
}

/** Takes each move of the pointer, and gives the map's keys after it. */
export type Stroke = (from: Point, to: Point) => Keys;

/** A tap is a stroke that ends where it starts. `zoom` is pixels to a map unit. */
export function startStroke(
  brush: Brush,
  keys: Keys,
  map: GroundMap,
  start: Point,
  zoom: number,
): Stroke {
  const geometry = geometryOf(map);
  const kind = map.terrain.find(({ key }) => key === brush.name);
  if (brush.name === TOOLS.picture) {
    const box = pictureBox(keys, geometry);
    return (_, to) =>
      sameCell(to, start) ? keys : { ...keys, image_box: boxKeys(dragged(box, start, to, zoom)) };
  }
  if (brush.name === TOOLS.door) {
    return alongEdges(geometry, keys, start, (edges) => withDoors(keys, map, edges, brush.door));
  }
  if (brush.name === TOOLS.eraseEdges || (kind && liesOnEdges(kind))) {
    return alongEdges(geometry, keys, start, (edges) => withWalls(keys, map, edges, kind), !kind);
  }
  if (kind) return overCells(geometry, keys, (now, cells) => withTerrain(now, map, cells, kind));
  const first = geometry.cellAt(start);
  const there = map.terrain.filter(({ cells }) => cells.some((cell) => sameCell(cell, first)));
  const topmost = Math.max(0, ...there.map(layerOf));
  return overCells(geometry, keys, (now, cells) => withoutTerrain(now, map, cells, topmost));
}

function overCells(
  geometry: Geometry,
  keys: Keys,
  paint: (now: Keys, cells: Point[]) => Keys,
): Stroke {
  return (from, to) => (keys = paint(keys, cellsAlong(geometry, from, to)));
}

/** Going back along the line takes it up again, so that a slip leaves no spur. Erasing `scrubs`. */
function alongEdges(
  geometry: Geometry,
  keys: Keys,
  start: Point,
  build: (edges: Edge[]) => Keys,
  scrubs = false,
): Stroke {
  let end = nearestCorner(geometry, start);
  let settled = [end];
  let line = settled;
  const touched: Edge = [geometry.cellAt(start), acrossNearestEdge(geometry, start)];
  let built = touched.every((cell) => geometry.has(cell)) ? build([touched]) : keys;
  return (from, to) => {
    const [last = end, nearest] = [settled.at(-1), nearestCorner(geometry, to)];
    if (!sameCorner(nearest, end)) {
      end = nearest;
      line = [...settled];
      for (const corner of cornersAlong(geometry, last, from, to)) {
        const before = line.at(-2);
        if (!scrubs && before && sameCorner(before, corner)) line.pop();
        else line.push(corner);
      }
      built = build(edgesThrough(geometry, line));
    }
    if (distance(last, to) > distance(end, to) + WAVER) settled = line;
    return built;
  };
}
