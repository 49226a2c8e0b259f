/** Dice, modifiers and odds. */

import type { Chance, Modifier, Roll } from "fraylog-client";
import { Check, X } from "lucide-preact";
import { classes } from "../ui/classes";

/** The pips of each face, as places on a three by three grid. */
const PIPS = ["", "4", "26", "246", "0268", "02468", "023568"];
const LONGEST_FRACTION = 13;

export function Die({
  face,
  sides,
  source = "chain",
}: {
  face: number;
  sides: number;
  source?: string;
}) {
  const pips = sides === 6 ? PIPS[face] : undefined;
  return (
    <svg
      class={`die ${source}`}
      viewBox="0 0 32 32"
      role="img"
      aria-label={String(face || "not yet entered")}
    >
      <rect x="1" y="1" width="30" height="30" rx="7" />
      {pips === undefined && face > 0 && (
        <text x="16" y="16">
          {face}
        </text>
      )}
      {Array.from(pips ?? "", Number).map((place) => (
        <circle
          key={place}
          cx={8.5 + (place % 3) * 7.5}
          cy={8.5 + Math.floor(place / 3) * 7.5}
          r="2.9"
        />
      ))}
    </svg>
  );
}

function target({ needs, style }: Roll): string {
  return needs === undefined ? "" : `needs ${needs} or ${style === "under" ? "less" : "more"}`;
}

export function RollResult({ roll }: { roll: Roll }) {
  const Verdict = roll.success ? Check : X;
  return (
    <span class={classes("result", { success: roll.success, failure: roll.success === false })}>
      <span class="dice">
        {roll.faces.map((face, index) => (
          <Die key={index} face={face} sides={roll.sides} source={roll.sources[index]} />
        ))}
      </span>
      <strong class="total">{roll.total}</strong>
      {roll.success !== undefined && (
        <Verdict role="img" aria-hidden="false" aria-label={roll.success ? "success" : "failure"} />
      )}
    </span>
  );
}

function amount({ on, value }: Modifier): string {
  if (on === "dice") return value > 0 ? "advantage" : "disadvantage";
  return value < 0 ? `−${-value}` : `+${value}`;
}

interface RollProps {
  roll: Roll;
  who: string;
}

export function RollCard(props: RollProps) {
  return (
    <div class="roll">
      <RollDetails {...props} />
    </div>
  );
}

/** One roll, made or to come, with what went into it. */
export function RollDetails({ roll, who }: RollProps) {
  const marks = [...new Set(roll.sources)].filter((source) => source !== "chain");
  const dice = roll.dice ? `rolls ${roll.dice}d${roll.sides}` : "rolls no dice";
  const shifted = roll.base !== undefined && roll.base !== roll.needs;
  return (
    <>
      <p>
        <span>
          <strong>{who}</strong> {[dice, target(roll)].filter(Boolean).join(", ")}
          {marks.map((mark) => (
            <span key={mark} class="badge">
              {mark} dice
            </span>
          ))}
        </span>
        {roll.total !== undefined && <RollResult roll={roll} />}
      </p>
      {roll.modifiers.length > 0 && (
        <ul class="modifiers">
          {shifted && (
            <li>
              <b>{roll.base}</b> to begin with
            </li>
          )}
          {roll.modifiers.map((modifier, index) => (
            <li key={index} title={modifier.rule}>
              <b>{amount(modifier)}</b> {modifier.text}
            </li>
          ))}
        </ul>
      )}
    </>
  );
}

/** Rounded, but never to a certainty that it is not. */
export function percent({ value }: Chance): string {
  if (value > 0 && value < 0.005) return "<1%";
  return value < 1 && value >= 0.995 ? ">99%" : `${Math.round(value * 100)}%`;
}

export function Odds({ chance, when = "" }: { chance: Chance; when?: string }) {
  const fraction = chance.exact.includes("/") && chance.exact.length <= LONGEST_FRACTION;
  return (
    <p class="odds" style={{ "--chance": chance.value }}>
      <strong>{percent(chance)}</strong>
      <span>
        {chance.goal}
        {when}
      </span>
      {fraction && <span class="faint">{chance.exact}</span>}
    </p>
  );
}
