/** Why a record came out as it did: its odds, dice, modifiers and rules. */

import type { Rule } from "fraylog-client";
import { useLayoutEffect, useRef } from "preact/hooks";
import { Odds, RollCard } from "../play/Rolls";
import { nameIn, seatLabel } from "../table/fight";
import type { Entry } from "../table/log";
import type { Scene } from "../table/scene";
import { Problem } from "../ui/controls";
import { seatTitle } from "../ui/Links";
import { useLoad } from "../ui/useLoad";
import { Lines } from "./Lines";
import { MomentActions } from "./MomentActions";

/** Long enough that scrubbing past a record does not ask about it. */
const SETTLE_MS = 80;

const GIVERS: Record<string, string> = {
  bot: "the bot",
  plan: "a plan",
  order: "a standing order",
  timeout: "the time limit",
  server: "the server",
};

export function Explained(props: Scene & { entry: Entry }) {
  const { fight, controller, entry } = props;
  const notes = fight.log.notesOn(entry.seq).flatMap(({ lines }) => lines);
  const { value: explanation, error } = useLoad(
    () => fight.past.explain(entry.seq),
    [entry],
    SETTLE_MS,
  );
  const after = explanation?.update?.view;
  // Whoever rolled may have left the board in this very record.
  const isGone = (figure = "") =>
    !["", "gm", ...(after?.tokens ?? []).map(({ id }) => id)].includes(figure);
  const before = useLoad(
    () =>
      after && entry.lines.some(({ roll }) => isGone(roll?.figure))
        ? fight.past.view(entry.seq - 1)
        : undefined,
    [after],
  ).value;
  const box = useRef<HTMLDivElement>(null);
  useLayoutEffect(() => {
    box.current?.parentElement?.scrollIntoView({ block: "start" });
  }, [Boolean(explanation)]);
  if (!explanation)
    return error ? <Problem error={error} /> : <p class="explained faint">Looking it up…</p>;
  const nameOf = (figure: string) =>
    nameIn((isGone(figure) ? before : after) ?? props.view, figure);
  const giver =
    GIVERS[entry.origin] ?? (entry.seat && seatTitle(seatLabel(props.view, entry.seat)));
  return (
    <div ref={box} class="explained stack" role="region" aria-label="Explanation">
      {explanation.chance && <Odds chance={explanation.chance} when=", beforehand" />}
      {controller && <MomentActions {...props} controller={controller} explanation={explanation} />}
      {entry.lines.map(
        ({ roll }, index) => roll && <RollCard key={index} roll={roll} who={nameOf(roll.figure)} />,
      )}
      {notes.length > 0 && (
        <div class="notes">
          <Lines lines={notes} />
        </div>
      )}
      {explanation.rules.map((rule) => (
        <RuleText key={rule.id} rule={rule} />
      ))}
      <p class="faint small">
        Given by {giver || "someone unseen"}, {new Date(entry.timeMs).toLocaleString()}. Hash{" "}
        <code title={entry.hash}>{entry.hash.slice(0, 12)}</code>, checked.
        {entry.sealed &&
          " The record is sealed: only its public dice can be checked before the reveal."}
      </p>
    </div>
  );
}

function RuleText({ rule: { id, title, text, reading } }: { rule: Rule }) {
  return (
    <div class="rule">
      <h4>
        {title} <code>{id}</code>
      </h4>
      {text && <p>{text}</p>}
      {reading && (
        <p>
          <span class="badge">Fraylog's reading</span> {reading}
        </p>
      )}
    </div>
  );
}
