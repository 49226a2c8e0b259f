/** What the map shows of a command in the making: where it may go, and where it is going. */

import type { Token, View } from "fraylog-client";
import { classes } from "../ui/classes";
import { Figure } from "./Figure";
import { edgeLine, keyOf, outline, polyline, type Geometry, type Point } from "./geometry";
import type { ImageUrl } from "./Ground";
import { tokenLabels } from "./labels";
import { border } from "./regions";
import { sideLooks } from "./sides";

export interface Marks {
  /** The cells that may be tapped. A risky one comes with a caution. */
  choices?: { cell: Point; risky: boolean }[];
  /** The figures that may be tapped. */
  targets?: string[];
  /** The cells passed through, from the start to the one picked. */
  route?: Point[];
  /** The cells that it would cover. */
  area?: Point[];
  /** The steps that a caution is about. */
  dangers?: Point[];
  /** The mover as it would end up. */
  ghost?: Token;
  /** The place that a panel is about: a cell and one of its edges, or just a door. */
  spot?: { cell: Point; across?: Point; onDoor: boolean };
}

export function Choices({ geometry, marks }: { geometry: Geometry; marks: Marks }) {
  const { spot } = marks;
  const picked = spot && !spot.onDoor ? spot.cell : spot ? undefined : marks.route?.at(-1);
  return (
    <g>
      {marks.choices?.map(({ cell, risky }) => (
        <path
          key={keyOf(cell)}
          class={classes("choice", { risky })}
          data-cell={keyOf(cell)}
          d={outline(geometry, cell, 0.88)}
        />
      ))}
      {marks.area && <Area geometry={geometry} cells={marks.area} />}
      {picked && <path class="picked" d={outline(geometry, picked, 0.94)} />}
      {spot?.across && <path class="picked edge" d={edgeLine(geometry, spot.cell, spot.across)} />}
      {marks.route && (
        <path class="route" d={polyline(marks.route.map((cell) => geometry.center(cell)))} />
      )}
    </g>
  );
}

function Area({ geometry, cells }: { geometry: Geometry; cells: Point[] }) {
  const rim = border(geometry, cells);
  return (
    <g class="area" data-cells={cells.length}>
      <path d={rim} />
      <path d={rim} />
    </g>
  );
}

interface OutcomeProps {
  geometry: Geometry;
  marks: Marks;
  view: View;
  imageUrl?: ImageUrl;
}

export function Outcome({ geometry, marks: { ghost, dangers }, view, imageUrl }: OutcomeProps) {
  const end = ghost?.cells[0];
  return (
    <g class="outcome">
      {end && (
        <Figure
          geometry={geometry}
          token={ghost}
          spot={{ ...geometry.center(end), scale: 1 }}
          look={sideLooks(view)(ghost.side)}
          label={tokenLabels(view)(ghost.id)}
          state="ghost"
          imageUrl={imageUrl}
        />
      )}
      {dangers?.map((cell, index) => {
        const { x, y } = geometry.center(cell);
        return (
          <g key={index} class="danger" transform={`translate(${x - 28} ${y - 26})`}>
            <path d="M0-19L20 15H-20Z" />
            <text y="3">!</text>
          </g>
        );
      })}
    </g>
  );
}
