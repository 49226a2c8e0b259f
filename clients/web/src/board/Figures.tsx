/** The tokens, the holds between them, and what lies at their feet. */

import type { GroundItem, Token, View } from "fraylog-client";
import { Sword } from "lucide-preact";
import { classes } from "../ui/classes";
import { grouped } from "../ui/lists";
import { Figure } from "./Figure";
import { PITCH, between, distance, keyOf, outline, plus, type Geometry } from "./geometry";
import type { ImageUrl } from "./Ground";
import { tokenLabels } from "./labels";
import { captions, crowds, spotsOf, type Spot } from "./layout";
import { sideLooks } from "./sides";

/** What each figure has just lost of its health, and in which record. */
export type Wounds = Map<string, { seq: number; lost: number }>;

interface FiguresProps {
  geometry: Geometry;
  view: View;
  /** Pixels to a map unit. */
  zoom: number;
  /** Those to draw, if not all. */
  only?: Token[];
  selected?: string | undefined;
  targets?: string[] | undefined;
  wounds?: Wounds;
  imageUrl?: ImageUrl;
}

export function Figures(props: FiguresProps) {
  const { geometry, view, zoom, only, selected, targets, wounds, imageUrl } = props;
  const [look, labelOf, tokens] = [sideLooks(view), tokenLabels(view), only ?? view.tokens];
  const spots = spotsOf(geometry, tokens);
  const deciding = new Set(
    view.decisions.flatMap(({ owner, optional }) => (optional ? [] : owner)),
  );
  const { names, tags } = captions(
    tokens.toSorted((a, b) => Number(a.out) - Number(b.out)),
    spots,
    zoom,
  );
  const lowestFirst = tokens.toSorted((a, b) => b.cells.length - a.cells.length);
  return (
    <>
      {crowds(tokens).map(
        ({ cell, members }) =>
          members.length > 1 && (
            <path key={keyOf(cell)} class="shared" d={outline(geometry, cell)} />
          ),
      )}
      {lowestFirst.map((token) => {
        const spot = spots.get(token.id);
        const state = classes({
          selected: token.id === selected,
          deciding: deciding.has(token.id),
          target: targets?.includes(token.id),
        });
        return (
          spot && (
            <Figure
              key={token.id}
              {...{ geometry, token, spot, state, imageUrl }}
              look={look(token.side)}
              label={labelOf(token.id)}
              name={names.get(token.id)}
              tags={tags.get(token.id)}
              wound={wounds?.get(token.id)}
            />
          )
        );
      })}
      {view.links.map(({ by, on }, index) => (
        <Hold key={index} from={spots.get(by)} to={spots.get(on)} />
      ))}
      {!only && <Items geometry={geometry} items={view.items} />}
    </>
  );
}

/** An arrow from the holder that bows to its own left, so that a mutual hold shows as two. */
function Hold({ from, to }: { from: Spot | undefined; to: Spot | undefined }) {
  if (!from || !to) return null;
  const length = distance(from, to);
  const left = (by: number) => ({
    x: ((to.y - from.y) / length) * by,
    y: ((from.x - to.x) / length) * by,
  });
  const close = length < PITCH * 0.7;
  // Between rows, it runs through the corner of the hex beside them.
  const edge = from.row && close ? from.row.width / 2 : 0;
  const start = edge
    ? plus(from, left(edge - 2))
    : plus(between(from, to, 0.1), left(27 * from.scale));
  const end = edge
    ? plus(between(from, to, 0.9), left(edge + 2))
    : plus(between(from, to, 0.86), left(31 * to.scale));
  const bow = plus(between(from, to), left(edge ? edge + 26 : 46 * from.scale));
  const curve = `M${start.x} ${start.y}Q${bow.x} ${bow.y} ${end.x} ${end.y}`;
  return (
    <g class={classes("hold", { close })}>
      <path d={curve} />
      <path d={curve} />
    </g>
  );
}

function Items({ geometry, items }: { geometry: Geometry; items: GroundItem[] }) {
  const placed = items.flatMap(({ item, at }) => (at ? [{ item, at }] : []));
  return [...grouped(placed, ({ at }) => keyOf(at))].map(([key, pile]) => {
    const { x, y } = geometry.center(pile[0].at);
    return (
      <g key={key} class="item" transform={`translate(${x + 33} ${y + 27})`}>
        <title>On the ground: {pile.map(({ item }) => item).join(", ")}</title>
        <circle r="14" />
        <Sword x="-10" y="-10" size={20} />
      </g>
    );
  });
}
