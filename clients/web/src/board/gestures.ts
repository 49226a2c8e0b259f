/** Tells taps, drags and pinches apart, for mouse, pen and touch alike. */

import { between, distance, type Point } from "./geometry";

/** Points are in the window's pixels. */
export interface Gestures {
  tap(at: Point, target: Element): void;
  drag(from: Point, to: Point): void;
  pinch(from: Point, to: Point, factor: number): void;
}

const TAP_SLOP_PIXELS = 8;
const WHEEL_PIXELS_TO_DOUBLE = 350;

const placeOf = (event: MouseEvent): Point => ({ x: event.clientX, y: event.clientY });

/** Listen on `element` until the returned function is called. */
export function listenForGestures(element: SVGElement, gestures: () => Gestures): () => void {
  const pointers = new Map<number, Point>();
  let tapped: Element | undefined;

  function down(event: PointerEvent) {
    if (event.button !== 0) return;
    pointers.set(event.pointerId, placeOf(event));
    tapped = pointers.size === 1 ? (event.target as Element) : undefined;
    element.setPointerCapture(event.pointerId);
  }

  function move(event: PointerEvent) {
    const [from, to] = [pointers.get(event.pointerId), placeOf(event)];
    if (!from || (tapped && distance(from, to) < TAP_SLOP_PIXELS)) return;
    tapped = undefined;
    pointers.set(event.pointerId, to);
    const other = [...pointers].find(([id]) => id !== event.pointerId)?.[1];
    if (other) {
      const factor = distance(to, other) / Math.max(1, distance(from, other));
      gestures().pinch(between(from, other), between(to, other), factor);
    } else gestures().drag(from, to);
  }

  function up(event: PointerEvent) {
    if (pointers.delete(event.pointerId) && tapped) gestures().tap(placeOf(event), tapped);
  }

  function wheel(event: WheelEvent) {
    event.preventDefault();
    gestures().pinch(placeOf(event), placeOf(event), 2 ** (-event.deltaY / WHEEL_PIXELS_TO_DOUBLE));
  }

  const listening = new AbortController();
  const options = { signal: listening.signal, passive: false };
  element.addEventListener("pointerdown", down, options);
  element.addEventListener("pointermove", move, options);
  element.addEventListener("pointerup", up, options);
  element.addEventListener("pointercancel", (event) => pointers.delete(event.pointerId), options);
  element.addEventListener("wheel", wheel, options);
  return () => {
    listening.abort();
  };
}
