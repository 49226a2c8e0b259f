/** The tokens, the holds between them, and what lies at their feet. */

import type { GroundItem, Token, View } from "fraylog-client";
import { Sword } from "lucide-preact";
import { useRef } from "preact/hooks";
import { classes } from "../ui/classes";
import { grouped } from "../ui/lists";
import {
  PITCH,
  between,
  distance,
  keyOf,
  plus,
  polyline,
  toward,
  type Geometry,
  type Point,
} from "./geometry";
import { initials, shortened, sideLooks, type SideLook } from "./sides";

/** Where a token's head is drawn, and how much smaller when it shares its cell. */
interface Spot extends Point {
  scale: number;
}

const NAME_LETTERS = 12;
const BAR_WIDTH = 56;

interface FiguresProps {
  geometry: Geometry;
  view: View;
  selected?: string | undefined;
  targets?: string[] | undefined;
}

export function Figures({ geometry, view, selected, targets }: FiguresProps) {
  const look = sideLooks(view);
  const spots = spotsOf(geometry, view.tokens);
  const deciding = new Set(view.decisions.map(({ owner }) => owner));
  // A name hangs below its token, where it would run under a neighbor.
  const taken = new Set(view.tokens.flatMap(({ cells }) => cells.slice(0, 1).map(keyOf)));
  const standsAbove = (spot: Point) => taken.has(keyOf(geometry.step(geometry.cellAt(spot), 0, 1)));
  const lowestFirst = view.tokens.toSorted((a, b) => b.cells.length - a.cells.length);
  return (
    <>
      {lowestFirst.map((token) => {
        const spot = spots.get(token.id);
        const state = classes({
          unnamed: spot && standsAbove(spot),
          selected: token.id === selected,
          deciding: deciding.has(token.id),
          target: targets?.includes(token.id),
        });
        return (
          spot && (
            <Figure key={token.id} {...{ geometry, token, spot, state }} look={look(token.side)} />
          )
        );
      })}
      {view.links.map(({ by, on }, index) => (
        <Hold key={index} from={spots.get(by)} to={spots.get(on)} />
      ))}
      <Items geometry={geometry} items={view.items} />
    </>
  );
}

function spotsOf(geometry: Geometry, tokens: Token[]): Map<string, Spot> {
  const spots = new Map<string, Spot>();
  const heads = tokens.flatMap(({ id, cells: [head] }) => (head ? [{ id, head }] : []));
  for (const crowd of grouped(heads, ({ head }) => keyOf(head)).values()) {
    const half = Math.PI / crowd.length;
    const scale =
      crowd.length === 1 ? 1 : Math.min(0.62, (1.25 * Math.sin(half)) / (1 + Math.sin(half)));
    const ring = crowd.length === 1 ? 0 : 51 - 36 * scale;
    crowd.forEach(({ id, head }, place) => {
      const offset = toward((360 * place - 180) / crowd.length, ring);
      spots.set(id, { ...plus(geometry.center(head), offset), scale });
    });
  }
  return spots;
}

interface FigureProps {
  geometry: Geometry;
  token: Token;
  spot: Spot;
  look: SideLook;
  state: string;
}

export function Figure({ geometry, token, spot, look, state }: FigureProps) {
  const heading = useShortestTurn(token.heading ?? 0);
  const condition = token.out ? "out" : token.posture === "standing" ? "" : token.posture;
  const body = token.cells.map((cell) => plus(geometry.center(cell), { x: -spot.x, y: -spot.y }));
  return (
    <g
      class={classes(`figure side-${look.color}`, condition, state, { crowded: spot.scale < 1 })}
      data-figure={token.id}
      style={{ transform: `translate(${spot.x}px, ${spot.y}px)` }}
    >
      <title>{[token.name, token.side, condition, ...token.tags].filter(Boolean).join(", ")}</title>
      {body.length > 1 && <Body centers={body} />}
      <g class="head" style={{ transform: `scale(${spot.scale})` }}>
        <circle class="halo" r="47" />
        <g class="piece">
          <path class="disc" d={look.shape} />
          <path class="inlay" d={look.shape} />
        </g>
        {token.heading !== undefined && !token.out && (
          <path
            class="nose"
            d="M0-54L17-29Q0-36-17-29Z"
            style={{ transform: `rotate(${heading}deg)` }}
          />
        )}
        <text class="initials">{initials(token.name)}</text>
        {token.out ? (
          <path class="struck" d="M-24-24L24 24M24-24L-24 24" />
        ) : (
          <Health token={token} />
        )}
        {condition && !token.out && (
          <text class="condition" y="-25">
            {condition}
          </text>
        )}
        <text class="name" y="56">
          {shortened(token.name, NAME_LETTERS)}
        </text>
      </g>
      <Wound health={token.health} />
    </g>
  );
}

/** The same heading, counted so that the token turns to it the short way round. */
function useShortestTurn(heading: number): number {
  const shown = useRef(heading);
  shown.current = heading + 360 * Math.round((shown.current - heading) / 360);
  return shown.current;
}

function Body({ centers }: { centers: Point[] }) {
  const joins = centers.flatMap((a, n) =>
    centers.slice(n).flatMap((b) => (distance(a, b) < 1.5 * PITCH ? [polyline([a, b])] : [])),
  );
  return (
    <g class="body">
      <path d={joins.join("")} />
      <path d={joins.join("")} />
    </g>
  );
}

function Health({ token: { health, fullHealth } }: { token: Token }) {
  if (!fullHealth) return null;
  const share = Math.max(0, Math.min(1, health / fullHealth));
  const bar = { x: -BAR_WIDTH / 2, y: 27, height: 9, rx: 4.5 };
  return (
    <g class={classes("health", { low: share <= 1 / 3 })}>
      <rect {...bar} width={BAR_WIDTH} />
      <rect {...bar} width={BAR_WIDTH * share} />
    </g>
  );
}

/** The latest loss of health, floating away. */
function Wound({ health }: { health: number }) {
  const last = useRef({ health, lost: 0 });
  if (health !== last.current.health) last.current = { health, lost: last.current.health - health };
  return (
    last.current.lost > 0 && (
      <text key={health} class="wound">
        −{last.current.lost}
      </text>
    )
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
  const start = plus(between(from, to, 0.1), left(27 * from.scale));
  const end = plus(between(from, to, 0.86), left(31 * to.scale));
  const bow = plus(between(from, to), left(30 + 16 * from.scale));
  const curve = `M${start.x} ${start.y}Q${bow.x} ${bow.y} ${end.x} ${end.y}`;
  return (
    <g class="hold">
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
