/** In the shield's dialog: what waits for a reveal, and what a reveal has proved. */

import { EyeOff, Hourglass } from "lucide-preact";
import { counted } from "../ui/lists";
import type { Log } from "./log";

export function Waiting({ log }: { log: Log }) {
  const sealed = log.held().filter((entry) => entry.sealed).length;
  const rolls = log.held().reduce((sum, { uncheckedLines }) => sum + uncheckedLines.length, 0);
  if (!sealed) return null;
  const waits = [
    `What ${sealed === 1 ? "1 sealed record holds" : `${sealed} sealed records hold`}. The hashes fix it now, but until the reveal all that you are told of it is on the server's word, bar the faces of public dice.`,
    rolls > 0 && `${counted(rolls, "roll")} that you were shown, on secret or reused dice.`,
  ];
  return (
    <>
      <h3>Waiting for the GM's reveal</h3>
      <ul class="checks unchecked" aria-label="Waiting for the reveal">
        {waits.filter(Boolean).map((text, index) => (
          <li key={index}>
            <Hourglass aria-hidden="true" /> {text}
          </li>
        ))}
      </ul>
    </>
  );
}

/**
 * For the last readable chapter that began by record `at`. It comes from this page's own reading
 * of the hashed body, and not from any view.
 */
export function FromTheStart({ log, at = Infinity }: { log: Log; at?: number }) {
  const runs = log.runs.value;
  const { chapter } =
    runs.findLast(({ first, chapter }) => first <= at && log.firstFigures.has(chapter.firstSeq)) ??
    {};
  const figures = log.firstFigures
    .get(chapter?.firstSeq ?? -1)
    ?.toSorted((a, b) => Number(b.hidden) - Number(a.hidden));
  if (!chapter || !figures?.length) return null;
  return (
    <section class="stack" aria-label="There from the start">
      <h3>There from the start{runs.length > 1 && ` of chapter ${chapter.number}`}</h3>
      <p>
        This browser read these figures in record {chapter.firstSeq} itself. Every later hash rests
        on that record, so none of them can have been slipped in afterwards.
      </p>
      <ul class="roster" tabindex={0}>
        {figures.map(({ id, name, side, at, hidden }) => (
          <li key={id}>
            <strong>{name}</strong>{" "}
            <span class="faint">
              {side}
              {at && `, at ${at.x}, ${at.y}`}
            </span>{" "}
            {hidden && (
              <span class="badge secret">
                <EyeOff aria-hidden="true" /> hidden
              </span>
            )}
          </li>
        ))}
      </ul>
    </section>
  );
}
