/** A scenario being set up by form, and the file that it comes to. */

import { create } from "@bufbuild/protobuf";
import {
  EdgeSchema,
  CellSchema,
  fromValue,
  Grid,
  MapSchema,
  ViewSchema,
  type Cell,
  type Map as GroundMap,
  type Option,
  type Plain,
  type Preset,
  type RuleSet,
  type Terrain,
  type Value,
  type View,
} from "fraylog-client";
import { stringify } from "smol-toml";
import { distance, geometryOf, sameCell, toward, type Point } from "../board/geometry";
import { slug } from "../ui/files";

export interface PlannedFigure {
  id: string;
  name: string;
  side: string;
  at: Point;
  facing?: Option;
  preset: Preset;
}

export interface Plan {
  ruleSet: RuleSet;
  title: string;
  map: GroundMap;
  figures: PlannedFigure[];
  /** The options that were changed from their defaults. */
  options: Record<string, Value>;
}

export function newPlan(ruleSet: RuleSet, title = "My fight"): Plan {
  return { ruleSet, title, map: ruleSet.map ?? create(MapSchema), figures: [], options: {} };
}

/** The plan with one more figure, named for its preset and facing the middle of the map. */
export function withFigure(plan: Plan, preset: Preset, side: string, at: Point): Plan {
  const taken = (name: string) =>
    plan.figures.some((each) => each.name === name || each.id === slug(name));
  let name = preset.label;
  for (let count = 2; taken(name); count++) name = `${preset.label} ${count}`;
  const { x, y } = geometryOf(plan.map).center(at);
  const offCenter = ({ heading = 0 }: Option) => distance(toward(heading, 1), { x: -x, y: -y });
  const facing = plan.ruleSet.facings.toSorted((a, b) => offCenter(a) - offCenter(b))[0];
  return {
    ...plan,
    figures: [...plan.figures, { id: slug(name), name, side, at, facing, preset }],
  };
}

export const liesOnEdges = ({ look }: Terrain): boolean => look.endsWith("wall");

/** The plan with a cell, or its edge toward `across`, painted as `brush`; with no brush, cleared. */
export function painted(plan: Plan, brush: Terrain | undefined, point: Point, across: Point): Plan {
  const [a, b] = [create(CellSchema, point), create(CellSchema, across)];
  const touches = (cell?: Cell) => sameCell(cell, a) || sameCell(cell, b);
  const [onEdges, onCells] = brush ? [liesOnEdges(brush), !liesOnEdges(brush)] : [true, true];
  const terrain = plan.map.terrain.map((each) => {
    const adds = each.key === brush?.key;
    const cells = each.cells.filter((cell) => !onCells || !sameCell(cell, a));
    const edges = each.edges.filter((edge) => !onEdges || !touches(edge.a) || !touches(edge.b));
    if (adds && onCells) cells.push(a);
    if (adds && onEdges) edges.push(create(EdgeSchema, { a, b }));
    return { ...each, cells, edges };
  });
  return resized({ ...plan, map: { ...plan.map, terrain } }, {});
}

/** The plan on a map of another size, without the terrain that falls off it. */
export function resized(
  plan: Plan,
  size: Partial<Pick<GroundMap, "radius" | "width" | "height">>,
): Plan {
  const map = { ...plan.map, ...size };
  const geometry = geometryOf(map);
  const fits = (cell?: Cell) => cell && geometry.has(cell);
  const terrain = map.terrain.map((each) => ({
    ...each,
    cells: each.cells.filter(fits),
    edges: each.edges.filter(({ a, b }) => fits(a) && fits(b)),
  }));
  return { ...plan, map: { ...map, terrain } };
}

/** The figures, drawn without the server's help: each on one cell. */
export function sketch({ figures }: Plan): View {
  const tokens = figures.map(({ id, name, side, at, facing }) => ({
    ...{ id, name, side },
    cells: [at],
    heading: facing?.heading,
    posture: "standing",
  }));
  return create(ViewSchema, { tokens });
}

export function scenarioFile({ ruleSet, title, map, figures, options }: Plan): string {
  const size =
    map.grid === Grid.HEX ? { radius: map.radius } : { width: map.width, height: map.height };
  const terrain = map.terrain
    .map(
      ({ key, cells, edges }) =>
        [key, [...cells, ...edges.map(({ a, b }) => [a, b])].map(written)] as const,
    )
    .filter(([, places]) => places.length);
  return stringify({
    title,
    rules: ruleSet.name,
    options: Object.keys(options).length ? allWritten(options) : undefined,
    map: { ...size, ...Object.fromEntries(terrain) },
    figure: figures.map(({ id, name, side, at, facing, preset }) => ({
      ...{ id, name, side },
      at: written(at),
      ...allWritten({ ...(facing?.value && { facing: facing.value }), ...preset.keys }),
    })),
  });
}

const allWritten = (values: Record<string, Value>) =>
  Object.fromEntries(
    Object.entries(values).map(([key, value]) => [key, written(fromValue(value))]),
  );

/** A value as a scenario file has it, where a cell is a pair. */
function written(value: Plain | undefined | (Cell | undefined)[]): unknown {
  if (typeof value !== "object") return value;
  return "x" in value ? [value.x, value.y] : value.map(written);
}
