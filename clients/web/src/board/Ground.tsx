/** The cells, the picture under them, what lies on them, and the fog over it all. */

import type { Fog as Sight, Map as GroundMap, Picture, Terrain } from "fraylog-client";
import { useMemo } from "preact/hooks";
import { grouped } from "../ui/lists";
import { ConjuredTextures, isConjured } from "./Conjured";
import { DoorMark, Doors, type DoorState } from "./Doors";
import { Fog } from "./Fog";
import { PITCH, edgeLine, outline, type Box, type Geometry, type Point } from "./geometry";
import { border, boxOver } from "./regions";
import { LOOKS } from "./sides";

/** The address of a picture or a portrait, once it is to hand. It may read a signal. */
export type ImageUrl = (name: string) => string | undefined;

/** Cells are drawn in blocks so many wide, since a browser skips only whole shapes that are out of sight. */
const BLOCK = 12;

export function pictureBox({ left, top, width, height }: Picture): Box {
  const units = (thousandths: number) => (thousandths * PITCH) / 1000;
  return { x: units(left), y: units(top), width: units(width), height: units(height) };
}

interface GroundProps {
  geometry: Geometry;
  map: GroundMap;
  fog?: Sight;
  imageUrl?: ImageUrl;
}

export function Ground({ geometry, map, fog, imageUrl }: GroundProps) {
  const { picture, terrain } = map;
  const [url, box] = picture ? [imageUrl?.(picture.image), pictureBox(picture)] : [];
  const rim = useMemo(() => border(geometry, geometry.cells()), [geometry]);
  const cells = useMemo(() => <Cells geometry={geometry} />, [geometry]);
  const lowestFirst = terrain
    .filter(({ look }) => !liesOnEdges(look))
    .sort((a, b) => heightOf(a) - heightOf(b));
  return (
    <g class={url ? "ground pictured" : "ground"}>
      <path class="rim" d={rim} />
      {url && <image class="picture" href={url} preserveAspectRatio="none" {...box} />}
      {cells}
      {layers(geometry, lowestFirst)}
      {fog && <Fog geometry={geometry} fog={fog} over={boxOver(geometry.bounds, box)} />}
    </g>
  );
}

/** What lies on edges. It goes over the fog, since a side is sent only what it knows of. */
export function Walls({ geometry, map: { terrain, doors } }: GroundProps) {
  const doorMarks = useMemo(() => <Doors geometry={geometry} doors={doors} />, [geometry, doors]);
  const onEdges = terrain.filter(({ look }) => liesOnEdges(look));
  return (
    <g class="walls">
      {layers(geometry, onEdges)}
      {doorMarks}
    </g>
  );
}

/** Darkness lies over the ground, and what was conjured shows even there. */
const heightOf = ({ look }: Terrain): number => (isConjured(look) ? 2 : Number(look === "dark"));

const layers = (geometry: Geometry, terrain: Terrain[]) =>
  terrain.map((each) => <Layer key={each.key} geometry={geometry} kind={each} />);

function Cells({ geometry }: { geometry: Geometry }) {
  const groupOf = (cell: Point) =>
    [Math.floor(cell.x / BLOCK), Math.floor(cell.y / BLOCK), geometry.shade(cell)].join();
  return [...grouped(geometry.cells(), groupOf)].map(([key, cells]) => (
    <path
      key={key}
      class={`cells shade-${geometry.shade(cells[0])}`}
      d={cells.map((cell) => outline(geometry, cell)).join("")}
    />
  ));
}

function Layer({ geometry, kind }: { geometry: Geometry; kind: Terrain }) {
  const { key, label, look, cells, edges } = kind;
  const shape = useMemo(
    () =>
      border(geometry, cells) +
      edges.map(({ a, b }) => (a && b ? edgeLine(geometry, a, b) : "")).join(""),
    [geometry, kind],
  );
  return (
    <>
      {look === "barrier" && <path class="terrain footing" d={shape} />}
      {isConjured(look) && <path class="terrain backing" d={shape} />}
      <path class={`terrain ${look}`} data-terrain={key} d={shape}>
        <title>{label}</title>
      </path>
    </>
  );
}

export const liesOnEdges = (look: string): boolean => look.endsWith("wall") || look === "barrier";

const SHUT: DoorState = { open: false, locked: false, secret: false };

/** A terrain's look, or with "door" a door, which is shut unless `door` says otherwise. */
export function Swatch({ look, door }: { look: string; door?: Partial<DoorState> }) {
  const y = door?.open ? 18 : 50;
  return (
    <svg class="swatch" viewBox="0 0 100 100" aria-hidden="true">
      <rect class="cells shade-0" width="100" height="100" />
      {look === "glow" && <rect class="terrain solid" width="100" height="100" />}
      {look === "door" ? (
        <g transform={`translate(50 ${y}) scale(1.5)`}>
          <DoorMark
            door={{ ...SHUT, ...door }}
            ends={[
              { x: -27, y: 0 },
              { x: 27, y: 0 },
            ]}
          />
        </g>
      ) : (
        <path class={`terrain ${look}`} d={liesOnEdges(look) ? "M8 50H92" : "M0 0H100V100H0Z"} />
      )}
    </svg>
  );
}

/** The textures, frames and arrowheads that every board on the page refers to by id. */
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
      <ConjuredTextures />
      {LOOKS.map(({ color, shape }) => (
        <clipPath key={color} id={`portrait-${color}`}>
          <path d={shape} transform="scale(0.77)" />
        </clipPath>
      ))}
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
