import type { Line } from "fraylog-client";
import { RollResult } from "../play/Rolls";

/** Sentences of the story, with the dice of those that tell of a roll. */
export function Lines({ lines }: { lines: Line[] }) {
  return (
    <span class="lines">
      {lines.map(({ kind, text, roll }, index) => (
        <span key={index} class="line" data-kind={kind}>
          <span>{text}</span>
          {roll && <RollResult roll={roll} />}
        </span>
      ))}
    </span>
  );
}
