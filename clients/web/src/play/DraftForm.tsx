/** A draft's blanks, its odds and cautions, and the button that commits it. */

import type { View } from "fraylog-client";
import { Check, Dices } from "lucide-preact";
import { useEffect, useRef } from "preact/hooks";
import { nameIn } from "../table/fight";
import { Button, Field, Notice, Problem } from "../ui/controls";
import { Fold } from "../ui/Fold";
import { isTyping, pressNumbered, useKeys } from "../ui/useKeys";
import { useLasting } from "../ui/useLasting";
import { BlankInput } from "./BlankInput";
import type { Draft, DraftState, Step } from "./draft";
import { OfferLabel } from "./OfferGroups";
import { Odds, RollCard, RollDetails } from "./Rolls";

interface DraftFormProps {
  draft: Draft;
  view: View;
  /** The question that it answers. */
  question?: string;
  busy?: boolean;
  onCommit: (state: DraftState) => unknown;
  onCancel: () => void;
}

const TAKES_ENTER = "textarea, select, summary, a, button:not([aria-pressed=true], :disabled)";
/** The chips of the last blank that has any. */
const CHOICES = ":nth-last-child(1 of .field:has(.row > [aria-pressed])) .row > [aria-pressed]";

/** By command, the blank that says who will learn of it. It is never folded away, to be overlooked. */
const WHO_LEARNS: Record<string, string> = { note: "to", roll: "secret" };

function stakes(state?: DraftState): string {
  const { chance, cautions = [], damage = [] } = state?.preview ?? {};
  return JSON.stringify([chance?.exact, cautions, damage]);
}

export function DraftForm({ draft, view, question, busy, onCommit, onCancel }: DraftFormProps) {
  const state = draft.state.value;
  const { rolls = [], damage = [], cautions = [], chance } = state?.preview ?? {};
  const rolling = rolls.length > 0 || damage.length > 0;
  const form = useRef<HTMLDivElement>(null);
  const waitingOn = state?.steps.find(({ value }) => !value)?.blank.name;
  const steps = state?.steps ?? [];
  const optional = steps.filter(
    ({ blank }) => blank.optional && WHO_LEARNS[draft.base.kind] !== blank.name,
  );
  const inputs = (some: Step[]) =>
    some.map((step) => <BlankInput key={step.blank.name} draft={draft} step={step} />);

  useEffect(() => {
    if (waitingOn)
      [...(form.current?.querySelectorAll(".field") ?? [])]
        .at(-1)
        ?.scrollIntoView({ block: "nearest" });
  }, [waitingOn]);

  const waiting = useLasting(!state);

  /** A pick may still be on its way. If it changes the odds or the warnings, they are shown first. */
  async function commit() {
    const settled = await draft.settled;
    if (settled.ready && stakes(settled) === stakes(state)) await onCommit(settled);
  }

  useKeys(form, (event) => {
    const target = event.target as Element;
    if (event.key === "Escape") onCancel();
    else if (event.key === "Enter" && !target.matches(TAKES_ENTER)) {
      if (!busy && !event.repeat) void commit();
    } else return !isTyping(event) && pressNumbered(event, form.current, CHOICES);
    return true;
  });

  return (
    <div ref={form} class="draft" role="form" aria-label={draft.label}>
      <div class="stack" tabindex={0}>
        <h2>
          <OfferLabel label={draft.label} />
        </h2>
        {draft.options.followUp && <p class="faint">Then: {draft.options.followUp.label}.</p>}
        {question && <p class="question">{question}</p>}
        {cautions.map(({ text }, index) => (
          <Notice key={index}>{text}</Notice>
        ))}
        {inputs(steps.filter((step) => !optional.includes(step)))}
        {optional.length > 0 && <Fold title="More">{inputs(optional)}</Fold>}
        {rolls.map((roll, index) => (
          <RollCard key={index} roll={roll} who={nameIn(view, roll.figure)} />
        ))}
        {damage.length > 0 && (
          <Field label={rolls.length ? "Damage, if it succeeds" : "Damage"}>
            {damage.map((roll, index) => (
              <RollDetails key={index} roll={roll} who={nameIn(view, roll.figure)} />
            ))}
          </Field>
        )}
        {!chance && rolls.some(({ withheld }) => withheld) && (
          <p class="faint">No odds are given: they rest on a sheet that your side cannot see.</p>
        )}
        {waiting && <p role="status">Waiting for the server…</p>}
        <Problem error={state?.error} />
      </div>
      {chance && <Odds chance={chance} />}
      <footer>
        <Button onClick={onCancel}>Back</Button>
        <Button
          kind="primary"
          icon={rolling ? Dices : Check}
          disabled={busy || !state?.ready}
          onClick={commit}
        >
          {rolling ? "Roll" : "Confirm"}
        </Button>
      </footer>
    </div>
  );
}
