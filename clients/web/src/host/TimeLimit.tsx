/** The time allowed for a decision, from seconds at a live table to days by post. */

import { useState } from "preact/hooks";
import { Field, Menu, Picker } from "../ui/controls";
import { UNITS } from "../ui/durations";
import { Stepper } from "../ui/Stepper";

const LONGEST_SECONDS = 30 * 86_400;
const USUAL = [
  { label: "None", seconds: 0 },
  { label: "30 s", seconds: 30 },
  { label: "1 min", seconds: 60 },
  { label: "5 min", seconds: 300 },
  { label: "1 day", seconds: 86_400 },
];

export function TimeLimit(props: { seconds: number; onChange: (seconds: number) => void }) {
  const { seconds, onChange } = props;
  const usual = USUAL.findIndex((each) => each.seconds === seconds);
  const largestUnit = UNITS.findLast((each) => seconds % each.seconds === 0) ?? UNITS[0];
  /** Set while the time is being typed. */
  const [unit, setUnit] = useState(usual < 0 ? largestUnit : undefined);
  const most = (each: { seconds: number }) => LONGEST_SECONDS / each.seconds;

  function pick(index: number) {
    const picked = USUAL[index];
    setUnit(picked ? undefined : seconds ? largestUnit : UNITS[2]);
    onChange(picked?.seconds ?? (seconds || UNITS[2].seconds));
  }

  /** The number stays as it was typed, as far as it fits, and is read in the new unit. */
  function changeUnit(amount: number, next = unit) {
    setUnit(next);
    if (next) onChange(Math.min(amount, most(next)) * next.seconds);
  }

  return (
    <Field label="Time allowed for a decision">
      <Picker
        label="Time limit"
        choices={[...USUAL.map(({ label }) => label), "Other"]}
        picked={unit ? USUAL.length : usual}
        onPick={pick}
      />
      {unit && (
        <div class="row time-limit">
          <Stepper
            label="How long"
            value={seconds / unit.seconds}
            least={1}
            most={most(unit)}
            onChange={(amount) => onChange(amount * unit.seconds)}
          />
          <Menu
            label="Unit"
            choices={UNITS.map(({ name }) => name)}
            picked={UNITS.indexOf(unit)}
            onPick={(index) => changeUnit(seconds / unit.seconds, UNITS[index])}
          />
          <span class="faint small">Up to 30 days.</span>
        </div>
      )}
    </Field>
  );
}
