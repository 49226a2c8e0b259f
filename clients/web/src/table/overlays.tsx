/** What floats over the board: the dice just thrown, and which moment it is. */

import { Importance, type View } from "fraylog-client";
import { useRef } from "preact/hooks";
import { RollResult } from "../play/Rolls";
import { Picker } from "../ui/controls";
import { hasDice, nameIn, type Fight } from "./fight";
import type { Entry } from "./log";

const MOST_ROLLS = 4;

export function DiceTray({ fight, view }: { fight: Fight; view: View }) {
  const moment = fight.moment.value;
  const entry = fight.log.entries[moment ?? fight.log.shown.value];
  // A throw stays to fade by itself when a record without dice follows it.
  const thrown = useRef<Entry>(undefined);
  if (entry && hasDice(entry)) thrown.current = entry;
  else if (moment !== undefined || entry?.rewoundTo !== undefined) thrown.current = undefined;
  // Whoever threw may have left the board in that very record.
  const names = useRef(new Map<string, string>()).current;
  for (const { id, name } of view.tokens) names.set(id, name);
  const lines = thrown.current?.lines.filter(({ roll }) => roll?.faces.length) ?? [];
  const notable = lines.filter(({ importance }) => importance !== Importance.ROUTINE);
  const rolls = (moment === undefined ? notable : lines).flatMap(({ roll }) => roll ?? []);
  return (
    <div key={thrown.current?.seq} class="tray" aria-hidden="true">
      {rolls.slice(0, MOST_ROLLS).map((roll, index) => (
        <div key={index} class="throw" style={{ "--throw": index }}>
          <span class="who">
            <b>{names.get(roll.figure) ?? nameIn(view, roll.figure)}</b> <span>{roll.purpose}</span>
          </span>
          <RollResult roll={roll} />
        </div>
      ))}
    </div>
  );
}

/** A dispute is often about where everyone stood before the action. */
export function BeforeOrAfter(props: { before: boolean; onPick: (before: boolean) => void }) {
  return (
    <div class="when" role="group" aria-label="The board at this record">
      <Picker
        label="When"
        choices={["Before", "After"]}
        picked={props.before ? 0 : 1}
        onPick={(index) => props.onPick(index === 0)}
      />
    </div>
  );
}
