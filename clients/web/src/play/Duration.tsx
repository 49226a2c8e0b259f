/** A blank that counts seconds, filled in as minutes, hours or days. */

import { BlankType, type Blank, type Value } from "fraylog-client";
import { useState } from "preact/hooks";
import { Field, Notice, Picker } from "../ui/controls";
import { UNITS } from "../ui/durations";
import { Stepper } from "../ui/Stepper";
import type { Draft } from "./draft";
import { integerOf, textOf } from "./values";

export const isDuration = ({ type, name }: Blank): boolean =>
  type === BlankType.NUMBER && name === "seconds";

export function Duration({ draft, blank, value }: { draft: Draft; blank: Blank; value?: Value }) {
  const picked = draft.picks.value[blank.name] ?? value;
  const [seconds, longest] = [integerOf(picked), blank.maximum ?? Number.MAX_SAFE_INTEGER];
  const [unit, setUnit] = useState(
    UNITS.findLast((each) => seconds && seconds % each.seconds === 0) ?? UNITS[1],
  );
  const stray = picked && seconds === undefined ? textOf(picked) : undefined;
  const amount = seconds === undefined ? undefined : seconds / unit.seconds;
  const most = ({ seconds } = unit) => Math.floor(longest / seconds);
  const label = blank.label.replace(/^Seconds/, "Time");

  /** The number stays as it was typed, and is read in the new unit. */
  function changeUnit(index: number) {
    const [next = unit, typed] = [UNITS[index], amount ?? Number(stray || NaN)];
    setUnit(next);
    const fits = Number.isInteger(typed) && typed >= 0 && typed <= most(next);
    draft.pick(blank, fits ? typed * next.seconds : (stray ?? String(typed)));
  }

  return (
    <Field label={label}>
      <Stepper
        label={label}
        value={amount}
        least={0}
        most={most()}
        stray={stray}
        onChange={(number) => draft.pick(blank, number * unit.seconds)}
        onStray={(typed) => draft.pick(blank, typed)}
      />
      <Picker
        label="Unit"
        choices={UNITS.map(({ name }) => name)}
        picked={UNITS.indexOf(unit)}
        onPick={changeUnit}
      />
      {stray !== undefined && (
        <Notice kind="error">
          Enter a whole number of {unit.name} from 0 to {most()}.
        </Notice>
      )}
    </Field>
  );
}
