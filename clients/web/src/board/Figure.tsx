/** One token: its side's shape, its portrait or letters, its facing, posture and health. */

import type { Token } from "fraylog-client";
import { EyeOff } from "lucide-preact";
import { useRef } from "preact/hooks";
import { classes } from "../ui/classes";
import { PITCH, distance, plus, polyline, type Box, type Geometry, type Point } from "./geometry";
import type { ImageUrl } from "./Ground";
import { letters, shortened } from "./labels";
import type { NameTag, Spot, TagList } from "./layout";
import { Initials, type SideLook } from "./sides";

const BAR_WIDTH = 56;
const ROW_LETTERS = 8;
const ROW_LETTERS_UNSQUEEZED = 6;
/** The worst last. A withheld sheet shows one of three marks fewer for each. */
const CONDITIONS = ["unhurt", "hurt", "badly hurt"];

interface FigureProps {
  geometry: Geometry;
  token: Token;
  spot: Spot;
  look: SideLook;
  label: string;
  state: string;
  imageUrl?: ImageUrl;
  name?: NameTag;
  tags?: TagList;
  wound?: { seq: number; lost: number };
}

export function Figure(props: FigureProps) {
  const { geometry, token, spot, look, label, state, name, wound } = props;
  const condition = token.out ? "out" : token.posture === "standing" ? "" : token.posture;
  const portrait = token.portrait ? props.imageUrl?.(token.portrait) : undefined;
  const states = [condition, token.hidden && "hidden", !token.out && token.condition];
  const body = token.cells.map((cell) => plus(geometry.center(cell), { x: -spot.x, y: -spot.y }));
  return (
    <g
      class={classes(`figure side-${look.color}`, condition, state, { hidden: token.hidden })}
      data-figure={token.id}
      style={{ transform: `translate(${spot.x}px, ${spot.y}px)` }}
    >
      <title>{[token.name, token.side, ...states, ...token.tags].filter(Boolean).join(", ")}</title>
      {body.length > 1 && <Body centers={body} />}
      {spot.row ? (
        <Row {...props} {...spot.row} />
      ) : (
        <g class="head" style={{ transform: `scale(${spot.scale})` }}>
          <circle class="halo" r="47" />
          <Piece token={token} look={look} portrait={portrait} />
          {!portrait && <Initials label={label} />}
          {portrait && name?.text !== token.name && (
            <g class="label-tag" transform="translate(0 14) scale(0.52)">
              <Initials label={label} />
            </g>
          )}
          {token.hidden && (
            <g class="hidden-mark" transform="translate(33 -14)">
              <circle r="15" />
              <EyeOff x="-10" y="-10" size={20} />
            </g>
          )}
          {token.out ? (
            <path class="struck" d="M-24-24L24 24M24-24L-24 24" />
          ) : (
            <Health token={token} bar={{ x: -BAR_WIDTH / 2, y: 27, width: BAR_WIDTH, height: 9 }} />
          )}
          {condition && !token.out && (
            <text class="condition" y="-25">
              {condition}
            </text>
          )}
        </g>
      )}
      {name && (
        <text class="name" x={name.x} y={name.y} font-size={name.size}>
          {name.text}
        </text>
      )}
      {!token.out && state !== "ghost" && <Tags {...props} />}
      {wound && (
        <text key={wound.seq} class="wound">
          −{wound.lost}
        </text>
      )}
    </g>
  );
}

/** Its conditions and effects in words, or where there is no room for those, how many it has. */
function Tags({ token, spot, tags }: FigureProps) {
  if (tags) {
    const { x, y, lines, size } = tags;
    return lines.map((line, index) => (
      <text
        key={index}
        class="tag"
        x={x}
        y={y + (index - (lines.length - 1) / 2) * size}
        font-size={size}
      >
        {line}
      </text>
    ));
  }
  if (!token.tags.length) return null;
  const corner = spot.row
    ? `translate(${spot.row.width / 2} 0) scale(0.5)`
    : `scale(${spot.scale}) translate(-33 -14)`;
  return (
    <g class="tag-count" transform={corner}>
      <circle r="15" />
      <text>{token.tags.length}</text>
    </g>
  );
}

/** The side's shape, and the way that the figure faces. */
function Piece({
  token,
  look,
  portrait,
}: Pick<FigureProps, "token" | "look"> & { portrait?: string }) {
  const heading = useShortestTurn(token.heading ?? 0);
  return (
    <>
      <g class="piece">
        <path class="disc" d={look.shape} />
        {portrait && (
          <image
            class="portrait"
            href={portrait}
            {...{ x: -35, y: -35, width: 70, height: 70 }}
            preserveAspectRatio="xMidYMid slice"
            clip-path={`url(#portrait-${look.color})`}
          />
        )}
        <path class="inlay" d={look.shape} />
      </g>
      {token.heading !== undefined && !token.out && (
        <path
          class="nose"
          d="M0-54L17-29Q0-36-17-29Z"
          style={{ transform: `rotate(${heading}deg)` }}
        />
      )}
    </>
  );
}

/** A figure that shares its cell: its piece, with its name and posture beside it. */
function Row({ token, look, width, height }: FigureProps & { width: number; height: number }) {
  const [left, top] = [-width / 2, -height / 2];
  const name = shortened(token.name, ROW_LETTERS);
  const room = { textLength: width - 24, lengthAdjust: "spacingAndGlyphs" };
  return (
    <g class="row-token">
      <rect class="plate" x={left} y={top} width={width} height={height} rx="7" />
      <g transform={`translate(${left + 12} -1) scale(0.21)`}>
        <Piece token={token} look={look} />
      </g>
      <text
        class="row-name"
        x="10"
        y={top * 0.42}
        {...(letters(name).length > ROW_LETTERS_UNSQUEEZED && room)}
      >
        {name}
      </text>
      <text class="row-posture" x="10" y={-top * 0.36}>
        {token.out ? "out" : token.hidden ? "hidden" : token.posture}
      </text>
      <Health token={token} bar={{ x: left + 6, y: -top - 3.5, width: width - 12, height: 2.5 }} />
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

function Health({ token: { health, fullHealth, condition }, bar }: { token: Token; bar: Box }) {
  if (CONDITIONS.includes(condition)) return <Condition condition={condition} bar={bar} />;
  if (!fullHealth) return null;
  const share = Math.max(0, Math.min(1, health / fullHealth));
  return (
    <g class={classes("health", { low: share <= 1 / 3 })}>
      <rect {...bar} rx={bar.height / 2} />
      <rect {...bar} rx={bar.height / 2} width={bar.width * share} />
    </g>
  );
}

/** Separate marks, so that it is not read as a measure. */
function Condition({ condition, bar }: { condition: string; bar: Box }) {
  const left = CONDITIONS.length - CONDITIONS.indexOf(condition);
  const step = bar.width / CONDITIONS.length;
  return (
    <g class={classes("health marks", { low: left === 1, hurt: left === 2 })}>
      {CONDITIONS.map((_, place) => (
        <circle
          key={place}
          class={place < left ? "left" : undefined}
          cx={bar.x + (place + 0.5) * step}
          cy={bar.y + bar.height / 2}
          r={bar.height * 0.72}
        />
      ))}
    </g>
  );
}
