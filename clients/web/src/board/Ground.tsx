/** The cells and what lies on them. */

import type { Terrain } from "fraylog-client";
import { edgeLine, outline, type Geometry, type Point } from "./geometry";

const SHADES = [0, 1, 2];

export function Ground({ geometry, terrain }: { geometry: Geometry; terrain: Terrain[] }) {
  const cells = geometry.cells();
  const shapes = (some: Point[]) => some.map((cell) => outline(geometry, cell)).join("");
  const shades = SHADES.map((shade) =>
    shapes(cells.filter((cell) => geometry.shade(cell) === shade)),
  );
  return (
    <g class="ground">
      <path class="rim" d={shades.join("")} />
      {shades.map((shape, shade) => (
        <path key={shade} class={`cells shade-${shade}`} d={shape} />
      ))}
      {terrain.map(({ key, label, look, cells, edges }) => (
        <path
          key={key}
          class={`terrain ${look}`}
          data-terrain={key}
          d={
            shapes(cells) +
            edges.map(({ a, b }) => (a && b ? edgeLine(geometry, a, b) : "")).join("")
          }
        >
          <title>{label}</title>
        </path>
      ))}
    </g>
  );
}

export function Swatch({ look }: { look: string }) {
  return (
    <svg class="swatch" viewBox="0 0 100 100" aria-hidden="true">
      <rect class="cells shade-0" width="100" height="100" />
      <path class={`terrain ${look}`} d={look.endsWith("wall") ? "M8 50H92" : "M0 0H100V100H0Z"} />
    </svg>
  );
}

/** The textures and arrowheads that every board on the page refers to by id. */
export function Textures() {
  const tile = { patternUnits: "userSpaceOnUse", width: 50, height: 50 };
  return (
    <svg class="textures" aria-hidden="true">
      <pattern id="solid" {...tile}>
        <rect width="50" height="50" />
        <path d="M0 12H50M0 37H50M12 12V37M37 37V50M37 0V12" />
      </pattern>
      <pattern id="rough" {...tile}>
        <rect width="50" height="50" />
        <path d="M4 19l5-9 8 1 4 8zM28 43l3-7 8-2 6 9zM33 17l3-5 5 5zM8 41l3-4 4 4z" />
      </pattern>
      <pattern id="mist" {...tile}>
        <rect width="50" height="50" />
        <path d="M6 21a5 5 0 0 1 1-10a7 7 0 0 1 13-1a5 5 0 0 1 2 11zM29 45a4 4 0 0 1 1-9a6 6 0 0 1 12-1a5 5 0 0 1 1 10z" />
      </pattern>
      <pattern id="foliage" {...tile}>
        <rect width="50" height="50" />
        <path d="M5 22Q4 6 22 5Q22 22 5 22M45 46Q46 29 28 29Q27 46 45 46M32 17q0-9 10-9q0 9-10 9" />
      </pattern>
      <marker
        id="grip"
        viewBox="0 0 10 10"
        refX="6"
        refY="5"
        markerWidth="3.4"
        markerHeight="3.4"
        orient="auto"
      >
        <path d="M0 0L10 5L0 10L2 5Z" />
      </marker>
    </svg>
  );
}
