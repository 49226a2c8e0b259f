/** How sides are told apart: each has its own color and its own shape. */

import { Role, type Token, type View } from "fraylog-client";

export interface SideLook {
  color: string;
  shape: string;
}

const CIRCLE = "M0-36a36 36 0 0 1 0 72a36 36 0 0 1 0-72Z";
const SQUARE = "M-23-32h46q9 0 9 9v46q0 9-9 9h-46q-9 0-9-9v-46q0-9 9-9Z";
const SHIELD = "M0-37Q15-29 33-29V0Q33 27 0 40Q-33 27-33 0V-29Q-15-29 0-37Z";
const DIAMOND = "M0-42L42 0L0 42L-42 0Z";
const HEXAGON = "M0-39L34-19V19L0 39L-34 19V-19Z";
const CROSS = "M-18-36H18V-18H36V18H18V36H-18V18H-36V-18H-18Z";

const RED: SideLook = { color: "red", shape: CIRCLE };
const LOOKS: SideLook[] = [
  RED,
  { color: "blue", shape: SQUARE },
  { color: "green", shape: SHIELD },
  { color: "gold", shape: DIAMOND },
  { color: "purple", shape: HEXAGON },
  { color: "teal", shape: CROSS },
];

export const SIDE_COLORS = LOOKS.map(({ color }) => color);

/** A side named for a color gets it. The others go by their seats, whose order never changes. */
export function sideLooks(view: View): (side: string) => SideLook {
  const seats = view.seats.filter(({ role }) => role === Role.PLAYER).map(({ name }) => name);
  const sides = [...new Set([...seats, ...view.tokens.map(({ side }) => side)])];
  const named = (side: string) => LOOKS.find(({ color }) => color === side.toLowerCase());
  const spare = LOOKS.filter((look) => !sides.some((side) => named(side) === look));
  const unnamed = sides.filter((side) => !named(side));
  return (side) => named(side) ?? spare[unnamed.indexOf(side) % spare.length] ?? RED;
}

const graphemes = new Intl.Segmenter();
const letters = (word: string) => [...graphemes.segment(word)].map(({ segment }) => segment);

/** "Ada" is "Ad", "Old Tom" is "OT", and "Rat 12" is "R12". */
export function initials(name: string): string {
  const [first = name, ...rest] = name.match(/[\p{L}\p{M}\p{N}\p{Extended_Pictographic}]+/gu) ?? [];
  const last = rest.at(-1);
  if (last === undefined) return letters(first).slice(0, 2).join("");
  return (letters(first)[0] ?? "") + (/^\d\d$/.test(last) ? last : (letters(last)[0] ?? ""));
}

export function shortened(name: string, length: number): string {
  const all = letters(name);
  return all.length > length ? `${all.slice(0, length - 1).join("")}…` : name;
}

/** A side's shape in running text, with a figure's initials if one is given. */
export function Emblem({ look, token }: { look: SideLook; token?: Token | undefined }) {
  return (
    <svg
      class={`emblem side-${look.color} ${token?.out ? "out" : ""}`}
      viewBox="-44 -44 88 88"
      aria-hidden="true"
    >
      <path class="disc" d={look.shape} />
      {token && <text class="initials">{initials(token.name)}</text>}
    </svg>
  );
}
