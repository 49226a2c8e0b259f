/** Where each token and name goes, so that none covers another or leaves its cell. */

import type { Token } from "fraylog-client";
import { grouped } from "../ui/lists";
import { keyOf, plus, toward, type Box, type Geometry, type Point } from "./geometry";
import { letters, shortened } from "./labels";

/** Where a token's head is drawn. Two or three in a cell are rows, and more are a ring of small ones. */
export interface Spot extends Point {
  scale: number;
  row?: { width: number; height: number };
}

/** A name, at an offset from its token. */
export interface NameTag extends Point {
  text: string;
  size: number;
}

/** A token's conditions and effects, as lines centered on an offset from it. */
export interface TagList extends Point {
  lines: string[];
  size: number;
}

/** By how many share the cell. These fit inside a hex, with room beside them for the holds. */
const ROWS: Record<number, Spot["row"]> = {
  2: { width: 72, height: 37 },
  3: { width: 68, height: 27 },
};
const ROW_GAP = 2.5;
const CELL_RADIUS = 48;
const FALLEN_SCALE = 0.3;
const TOKEN_RADIUS = 38;
const NAME_LETTERS = 12;
const NAME_SIZE = 20;
const SMALLEST_NAME_PIXELS = 13;
const LETTER_WIDTH = 0.52;
const TAG_SCALE = 0.85;
const TAG_LETTERS = 16;
const MOST_TAG_LINES = 3;

/** The tokens of each cell that has a head in it. The fallen count only where nobody else is left. */
export function crowds(tokens: Token[]): { cell: Point; members: Token[]; fallen: Token[] }[] {
  const placed = tokens.flatMap((token) =>
    token.cells[0] ? [{ token, cell: token.cells[0] }] : [],
  );
  return [...grouped(placed, ({ cell }) => keyOf(cell)).values()].map((crowd) => {
    const all = crowd.map(({ token }) => token);
    const fallen = all.some(({ out }) => !out) ? all.filter(({ out }) => out) : [];
    return { cell: crowd[0].cell, members: all.filter((each) => !fallen.includes(each)), fallen };
  });
}

export function spotsOf(geometry: Geometry, tokens: Token[]): Map<string, Spot> {
  const spots = new Map<string, Spot>();
  for (const { cell, members, fallen } of crowds(tokens)) {
    const [center, count] = [geometry.center(cell), members.length];
    const [row, sine] = [ROWS[count], Math.sin(Math.PI / count)];
    const scale = count === 1 ? 1 : (CELL_RADIUS * sine) / (1 + sine) / TOKEN_RADIUS;
    members.forEach(({ id }, place) => {
      const offset = row
        ? { x: 0, y: (place - (count - 1) / 2) * (row.height + ROW_GAP) }
        : toward((360 * place) / count, count === 1 ? 0 : CELL_RADIUS - TOKEN_RADIUS * scale);
      spots.set(id, { ...plus(center, offset), scale, row });
    });
    fallen.forEach(({ id }, place) => {
      const offset = toward(270 + (360 * place) / fallen.length, CELL_RADIUS - 3);
      spots.set(id, { ...plus(center, offset), scale: FALLEN_SCALE });
    });
  }
  return spots;
}

const around = ({ x, y }: Point, width: number, height: number): Box => ({
  x: x - width / 2,
  y: y - height / 2,
  width,
  height,
});

const overlap = (a: Box, b: Box): boolean =>
  a.x < b.x + b.width && b.x < a.x + a.width && a.y < b.y + b.height && b.y < a.y + a.height;

/**
 * Names, and then tags, large enough to read at `zoom` pixels to a map unit, each on the first free
 * side of its token. Earlier tokens choose first, and one with no free side goes without.
 */
export function captions(tokens: Token[], spots: Map<string, Spot>, zoom: number) {
  const size = Math.max(NAME_SIZE, SMALLEST_NAME_PIXELS / zoom);
  const taken = [...spots.values()].map((spot) =>
    around(spot, 2 * TOKEN_RADIUS * (spot.row ? 1 : spot.scale), 2 * TOKEN_RADIUS * spot.scale),
  );
  const [names, tags] = [new Map<string, NameTag>(), new Map<string, TagList>()];
  /** What comes after a name goes beyond it, if there is room. */
  function place(id: string, lines: string[], lineHeight: number) {
    const spot = spots.get(id);
    if (spot?.scale !== 1) return undefined;
    const longest = Math.max(...lines.map((line) => letters(line).length));
    const [width, height] = [longest * LETTER_WIDTH * lineHeight, lines.length * lineHeight];
    const [across, down] = [TOKEN_RADIUS + 6 + width / 2, TOKEN_RADIUS + 6 + height / 2];
    const name = names.get(id)?.y;
    const sides = [
      ...(name ? [{ x: 0, y: Math.sign(name) * (down + size + 1) }] : []),
      { x: 0, y: down },
      { x: 0, y: -down },
      { x: across, y: 0 },
      { x: -across, y: 0 },
    ];
    const boxAt = (side: Point) => around(plus(spot, side), width, height);
    const free = sides.find((side) => !taken.some((box) => overlap(box, boxAt(side))));
    if (free) taken.push(boxAt(free));
    return free;
  }
  for (const { id, name } of tokens) {
    const text = shortened(name, NAME_LETTERS);
    const free = place(id, [text], size);
    if (free) names.set(id, { ...free, text, size });
  }
  for (const token of tokens.filter(({ out, tags }) => !out && tags.length)) {
    const lines = tagLines(token.tags);
    const free = place(token.id, lines, size * TAG_SCALE);
    if (free) tags.set(token.id, { ...free, lines, size: size * TAG_SCALE });
  }
  return { names, tags };
}

/** "poison (3 turns)" is "poison (3)". */
function tagLines(tags: string[]): string[] {
  const lines = tags.map((tag) => {
    const [, name = tag, left] = /^(.*) \((\d+) \p{L}+\)$/u.exec(tag) ?? [];
    return shortened(name, TAG_LETTERS) + (left ? ` (${left})` : "");
  });
  const shown = MOST_TAG_LINES - 1;
  return lines.length > MOST_TAG_LINES
    ? [...lines.slice(0, shown), `${lines.length - shown} more`]
    : lines;
}
