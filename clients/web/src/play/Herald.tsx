/** Large words over the map, for a moment, when a fight begins or is won. */

import { useRef } from "preact/hooks";
import type { Entry, Log } from "../table/log";

const TURNING_POINTS = ["chapter-began", "fight-began", "won", "resumed", "exploring-began"];

/** A won fight is told with the exploring that follows it, and the win is the news. */
export const turningPoint = (entry?: Entry) =>
  TURNING_POINTS.flatMap((kind) => entry?.lines.find((line) => line.kind === kind) ?? [])[0];

export function Herald({ log }: { log: Log }) {
  const seq = log.shown.value;
  const last = useRef<{ seq: number; at?: number; text?: string }>({ seq });
  for (let each = last.current.seq + 1; each <= seq; each++) {
    const { text } = turningPoint(log.entries[each]) ?? {};
    last.current = text ? { seq, at: each, text } : { ...last.current, seq };
  }
  const { at, text } = last.current;
  return (
    <div class="heralds" aria-live="polite">
      {text && (
        <p key={at} class="herald">
          {text}
        </p>
      )}
    </div>
  );
}
