/** What the table is to keep from its players. */

import type { Map as GroundMap } from "fraylog-client";
import { Switch } from "../../ui/controls";
import { counted } from "../../ui/lists";
import { countSecretDoors, HIDE_CHOICES, hiddenFigures, hides } from "../plan/hiding";
import { hidesMoreThanSecrets, withHiding, type HideChoice } from "../plan/hiding";
import type { Editing } from "./editing";

const WORDS: Record<HideChoice, [label: string, hint: string]> = {
  figures: ["Hide enemies that are out of sight", "A side knows of one only while it sees it."],
  map: ["Hide the map until it is explored", "A side knows only the cells that it has seen."],
  sheets: ["Hide enemies' sheets", "A side sees what they hold, and roughly how hurt they are."],
  secrets: ["Allow secret rolls and notes", "The GM can also hide a figure in mid-fight."],
};

export function Secrets({ editing, map }: { editing: Editing; map: GroundMap }) {
  const { plan, change } = editing;
  const hidden = hiddenFigures(plan).map(({ name }) => name);
  const [doors, isImplied] = [countSecretDoors(map), hidesMoreThanSecrets(plan, map)];
  return (
    <>
      <p class="faint">
        These are settled when the table opens, or the chapter begins. The GM sees everything, and
        can reveal the log afterwards for all to check.
      </p>
      {HIDE_CHOICES.map((choice) => {
        const [label, hint] = WORDS[choice];
        const isFixed = choice === "secrets" && isImplied;
        return (
          <fieldset key={choice} class="hide-choice" disabled={isFixed}>
            <Switch
              on={isFixed || hides(plan, choice)}
              onChange={(on) => change((now) => withHiding(now, choice, on))}
            >
              {label}
            </Switch>
            <span class="faint small">{isFixed ? "It comes with hiding anything." : hint}</span>
          </fieldset>
        );
      })}
      <h3>Hidden figures</h3>
      <p>{hidden.join(", ") || "None. To lay an ambush, tap a figure and mark it Hidden."}</p>
      <h3>Secret doors</h3>
      <p>{doors ? counted(doors, "door") : "None. Draw one with the Door brush, under Ground."}</p>
    </>
  );
}
