/** The map with its figures, to be panned, zoomed, tapped, or walked with the arrow keys. */

import type { Edge, Map as GroundMap, Token, View } from "fraylog-client";
import type { ComponentChildren } from "preact";
import { useLayoutEffect, useMemo, useRef, useState } from "preact/hooks";
import { classes } from "../ui/classes";
import { Camera } from "./camera";
import { CloseUp } from "./CloseUp";
import { doorName, doorsAt } from "./Doors";
import { Figures, type Wounds } from "./Figures";
import { groupsToFollow } from "./following";
import { PITCH, between, boxAround, geometryOf, outline, sameCell, type Point } from "./geometry";
import { listenForGestures, type Gestures } from "./gestures";
import { Ground, Walls, type ImageUrl } from "./Ground";
import { Choices, Outcome, type Marks } from "./Marks";
import { cellsOfRuns } from "./regions";
import { Zoom, ZOOM_STEP } from "./Zoom";

export interface Tap {
  cell: Point;
  /** The very spot, in map units. */
  point: Point;
  figure: string | undefined;
  /** The door that was hit, whose leaf may lie well inside a cell. */
  door?: Edge | undefined;
  /** True when it came from the keyboard, whose `point` leans toward the edge last crossed. */
  byKey?: boolean;
}

interface BoardProps {
  /** The ground, unless the view has its own. */
  map: GroundMap;
  imageUrl?: ImageUrl | undefined;
  view: View;
  label: string;
  marks?: Marks | undefined;
  selected?: string | undefined;
  wounds?: Wounds;
  /** Whether its corner tells of holds and shared cells. */
  closeUps?: boolean;
  /** The figures to keep in sight, if not all. With none, the whole map is shown. */
  watch?: (token: Token) => boolean;
  /** The seat's own figures, which are followed when the rest are too far apart. */
  own?: string[];
  /** True while a form is open, which Enter confirms once it has picked. */
  confirming?: boolean;
  /** A picture only, with no controls. */
  still?: boolean;
  onTap?: (tap: Tap) => void;
  /** Called when the pointer or the keyboard's cursor reaches a figure. */
  onApproach?: (figure: string) => void;
  /** When given, dragging does not pan. It gets each move of the pointer, in map units. */
  onDrag?: ((from: Point, to: Point) => void) | undefined;
  /** Drawn over everything, in map units. `zoom` is pixels to a unit. */
  overlay?: ((zoom: number) => ComponentChildren) | undefined;
  /** Draws the grid strongly, for lining a picture up with it. */
  aligning?: boolean;
  children?: ComponentChildren;
}

const ARROWS: Record<string, [number, number]> = {
  ArrowLeft: [-1, 0],
  ArrowRight: [1, 0],
  ArrowUp: [0, -1],
  ArrowDown: [0, 1],
};
const ZOOM_KEYS: Record<string, number> = { "+": ZOOM_STEP, "=": ZOOM_STEP, "-": 1 / ZOOM_STEP };

const figureAt = (target: Element) => target.closest<SVGElement>("[data-figure]")?.dataset.figure;

export function Board(props: BoardProps) {
  const {
    view,
    imageUrl,
    label,
    marks = {},
    selected,
    watch = () => true,
    still,
    onTap,
    onApproach,
    onDrag,
  } = props;
  const [map, fog] = [view.map ?? props.map, view.fog];
  const geometry = useMemo(() => geometryOf(map), [map.grid, map.radius, map.width, map.height]);
  const camera = useMemo(() => new Camera(geometry.bounds), [geometry]);
  const ground = useMemo(
    () => <Ground {...{ geometry, map, fog, imageUrl }} />,
    [geometry, map, fog, imageUrl],
  );
  const [cursor, setCursor] = useState<Point>();
  const cameFrom = useRef<Point>(null);
  /** Which of the figures under the cursor a key last picked, until the cursor moves. */
  const lastPick = useRef<number>(undefined);
  const frame = useRef<SVGSVGElement>(null);
  const world = useRef<SVGGElement>(null);

  const onMap = ({ x, y }: Point): Point =>
    new DOMPoint(x, y).matrixTransform(world.current?.getScreenCTM()?.inverse());
  const occupants = (cell: Point) =>
    view.tokens.filter(({ cells }) => cells.some((each) => sameCell(each, cell)));

  function touch(point: Point, figure: string | undefined, more: Partial<Tap> = {}) {
    const cell = geometry.cellAt(point);
    if (geometry.has(cell)) onTap?.({ cell, point, figure, ...more });
  }

  function touchFigure(target: Element) {
    const { id, cells: [head] = [] } =
      view.tokens.find((each) => each.id === figureAt(target)) ?? {};
    if (head) touch(geometry.center(head), id);
  }

  function approach(figure: string | undefined) {
    if (figure) onApproach?.(figure);
  }

  const gestures = useRef<Gestures>(null as never);
  gestures.current = {
    tap(at, target) {
      setCursor(undefined);
      const hit = target.closest<SVGElement>("[data-door]")?.dataset.door;
      const door = hit ? map.doors.find((each) => doorName(each) === hit)?.between : undefined;
      touch(onMap(at), figureAt(target), { door });
    },
    drag(from, to) {
      if (onDrag) onDrag(onMap(from), onMap(to));
      else camera.pan({ x: to.x - from.x, y: to.y - from.y });
    },
    pinch(from, to, factor) {
      camera.zoom(factor, onMap(from));
      camera.pan({ x: to.x - from.x, y: to.y - from.y });
    },
  };

  function onKeyDown(event: KeyboardEvent) {
    const start = view.tokens.find(({ id }) => id === selected) ?? view.tokens[0];
    const cell = cursor ?? start?.cells[0] ?? { x: 0, y: 0 };
    const [arrow, zoom] = [ARROWS[event.key], ZOOM_KEYS[event.key]];
    if (event.ctrlKey || event.metaKey || event.altKey) return;
    if (arrow) {
      const next = geometry.step(cell, ...arrow);
      cameFrom.current = cell;
      setCursor(geometry.has(next) ? next : cell);
      camera.reveal(geometry.center(next));
      approach(occupants(next)[0]?.id);
      lastPick.current = undefined;
    } else if (zoom) camera.zoom(zoom);
    else if (event.key === "Enter" || event.key === " ") {
      if (event.key === "Enter" && props.confirming && (lastPick.current !== undefined || !cursor))
        return;
      const here = occupants(cell);
      const first = here.findIndex(({ id }) => id !== selected);
      const place = lastPick.current === undefined ? Math.max(0, first) : lastPick.current + 1;
      lastPick.current = place;
      // A little toward the last cell, so that a key can pick the edge just crossed.
      const point = between(geometry.center(cell), geometry.center(cameFrom.current ?? cell), 0.01);
      touch(point, here[place % here.length]?.id, { byKey: true });
    } else return;
    event.preventDefault();
  }

  useLayoutEffect(() => {
    const element = frame.current;
    if (!element) return;
    const observer = new ResizeObserver(() => {
      camera.frame.value = { width: element.clientWidth, height: element.clientHeight };
    });
    observer.observe(element);
    const stopListening = still ? undefined : listenForGestures(element, () => gestures.current);
    return () => {
      observer.disconnect();
      stopListening?.();
    };
  }, [camera, still]);

  const explorer = view.exploring ? selected : undefined;
  // Each decision starts from its own figure.
  useLayoutEffect(() => {
    setCursor(undefined);
    lastPick.current = undefined;
  }, [explorer ?? view.decisions.find(({ optional }) => !optional)?.id]);

  const following = camera.following.value;
  useLayoutEffect(() => {
    const groups = groupsToFollow(
      view,
      view.tokens.filter(watch),
      still ? undefined : props.own,
      explorer,
    );
    const centers = (group: Token[]) =>
      group.flatMap(({ cells }) => cells.map((cell) => geometry.center(cell)));
    camera.follow(groups.map(centers), fog !== undefined || view.exploring);
  }, [camera, camera.frame.value, following, view, explorer]);

  function showAll() {
    const known = cellsOfRuns(fog?.known ?? []).map((cell) => geometry.center(cell));
    camera.showAll(known.length ? boxAround(known, PITCH) : undefined);
  }

  const transform = camera.transform.value;
  // Names are laid out again only once a zoom has come to rest.
  const zoom = useRef(1);
  if (!camera.moving.value) zoom.current = camera.scale.value;
  const contents = useMemo(
    () => (
      <>
        <Choices geometry={geometry} marks={marks} />
        <Walls geometry={geometry} map={map} />
        <Figures
          {...{ geometry, view, selected, imageUrl }}
          zoom={zoom.current}
          targets={marks.targets}
          wounds={props.wounds}
        />
      </>
    ),
    [props, zoom.current],
  );
  return (
    <div
      class={classes("board", {
        still,
        following,
        moving: camera.moving.value,
        aligning: props.aligning,
        fogged: fog,
        unexplored: fog?.hidesMap,
      })}
    >
      <svg
        ref={frame}
        class="map"
        role={still ? "img" : "application"}
        aria-label={still ? label : `${label}. Arrow keys move, Enter picks, plus and minus zoom.`}
        {...(still ? {} : { tabindex: 0, onKeyDown })}
        onPointerOver={({ target }) => approach(figureAt(target as Element))}
      >
        {transform && (
          <g ref={world} class="world" style={{ transform }}>
            {ground}
            {contents}
            <Outcome geometry={geometry} marks={marks} view={view} imageUrl={imageUrl} />
            {cursor && <path class="cursor" d={outline(geometry, cursor)} />}
            {props.overlay?.(camera.scale.value)}
          </g>
        )}
      </svg>
      {cursor && (
        <p class="unseen" aria-live="polite">
          {[
            `${cursor.x}, ${cursor.y}`,
            ...occupants(cursor).map(({ name }) => name),
            ...doorsAt(map, cursor),
          ].join(": ")}
        </p>
      )}
      {props.children}
      {props.closeUps && <CloseUp {...{ geometry, view, camera, selected }} onPick={touchFigure} />}
      {!still && <Zoom camera={camera} onShowAll={showAll} />}
    </div>
  );
}
