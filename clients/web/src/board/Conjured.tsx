/** The looks of what play itself puts on the ground. Each has a texture and a rim of its own. */

const TEXTURES: Record<string, string> = {
  flames:
    "M13 24c-9 0-10-8-6-13c0 3 2 4 3 4c-1-6 1-10 5-14c0 7 7 9 6 16c0 4-4 7-8 7z" +
    "M38 49c-9 0-10-8-6-13c0 3 2 4 3 4c-1-6 1-10 5-14c0 7 7 9 6 16c0 4-4 7-8 7z",
  gloom: "M13 14a3 3 0 1 1 4 3a7 7 0 1 1 2-13M38 39a3 3 0 1 1 4 3a7 7 0 1 1 2-13",
  glow: "M13 2l3 8 8 3-8 3-3 8-3-8-8-3 8-3zM38 30l2 6 6 2-6 2-2 6-2-6-6-2 6-2z",
  cords: "M0 0L50 50M25 0L50 25M0 25L25 50M50 0L0 50M25 0L0 25M50 25L25 50",
  slick: "M5 21L19 7M14 21L21 14M30 46L44 32M39 46L46 39",
};

/** Nobody paints it, in the builder or by a ruling. */
export const isConjured = (look: string): boolean => Object.hasOwn(TEXTURES, look);

export function ConjuredTextures() {
  return Object.entries(TEXTURES).map(([look, path]) => (
    <pattern key={look} id={look} patternUnits="userSpaceOnUse" width="50" height="50">
      <rect width="50" height="50" />
      <path d={path} />
    </pattern>
  ));
}
