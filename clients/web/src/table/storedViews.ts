/** The views of a replay, each put together from its parts only when it is looked at. */

import { create, fromBinary } from "@bufbuild/protobuf";
import {
  ViewSchema,
  type Map as GroundMap,
  type PartList,
  type Replay,
  type View,
} from "fraylog-client";

/** One list in so many along a chain is kept whole, which bounds both seeking and memory. */
const KEEP_EVERY = 64;

export class StoredViews {
  private readonly kept = new Map<number, number[]>();
  /** The parts of the last view made. The next will share most of them. */
  private decoded = new Map<number, View>();

  constructor(private readonly replay: Replay) {}

  at(seq: number): View | undefined {
    const stored = this.replay.views[seq];
    if (!stored?.rest) return undefined;
    const view = create(ViewSchema);
    const decoded = new Map<number, View>();
    for (const place of stored.lists.flatMap((each) => this.list(each))) {
      const part =
        this.decoded.get(place) ?? fromBinary(ViewSchema, this.replay.parts[place] ?? damaged());
      decoded.set(place, part);
      addPart(view, part);
    }
    this.decoded = decoded;
    const { tokens, links, items, decisions, seats, orders, map, chapter } = view;
    return { ...stored.rest, tokens, links, items, decisions, seats, orders, map, chapter };
  }

  private list(wanted: number): number[] {
    const chain: [number, PartList][] = [];
    let place: number | undefined = wanted;
    while (place !== undefined && !this.kept.has(place)) {
      const stored: PartList = this.replay.lists[place] ?? damaged();
      if ((stored.base ?? -1) >= place) damaged();
      chain.push([place, stored]);
      place = stored.base;
    }
    let parts = this.kept.get(place ?? -1) ?? [];
    for (const [step, [made, { runs }]] of chain.reverse().entries()) {
      const base = parts;
      parts = [];
      for (const { start, count, parts: others } of runs) {
        parts = parts.concat(base.slice(start, start + count), others);
      }
      if ((step + 1) % KEEP_EVERY === 0) this.kept.set(made, parts);
    }
    return parts;
  }
}

function addPart(view: View, part: View): void {
  view.tokens.push(...part.tokens);
  view.links.push(...part.links);
  view.items.push(...part.items);
  view.decisions.push(...part.decisions);
  view.orders.push(...part.orders);
  if (part.chapter) view.chapter = part.chapter;
  if (part.map) addGround((view.map ??= { ...part.map, terrain: [], doors: [] }), part.map);
  for (const seat of part.seats) {
    const before = seat.name ? undefined : view.seats.at(-1);
    if (before) before.figures.push(...seat.figures);
    else view.seats.push({ ...seat, figures: [...seat.figures] });
  }
}

/** A terrain with no key is more of the one before it. */
function addGround(map: GroundMap, part: GroundMap): void {
  map.doors = map.doors.concat(part.doors);
  for (const each of part.terrain) {
    const before = each.key ? undefined : map.terrain.at(-1);
    if (before) {
      before.cells = before.cells.concat(each.cells);
      before.edges = before.edges.concat(each.edges);
    } else map.terrain.push({ ...each });
  }
}

function damaged(): never {
  throw new Error("This file is damaged: a drawing is missing some of its parts.");
}
