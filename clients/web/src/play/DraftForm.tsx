/** A draft's blanks, its odds and cautions, and the button that commits it. */

import type { View } from "fraylog-client";
import { Check, Dices } from "lucide-preact";
import { useEffect, useRef } from "preact/hooks";
import { nameIn } from "../table/fight";
import { Button, Field, Notice, Problem } from "../ui/controls";
import { BlankInput } from "./BlankInput";
import type { Draft, DraftState } from "./draft";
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

export function DraftForm({ draft, view, question, busy, onCommit, onCancel }: DraftFormProps) {
  const state = draft.state.value;
  const { rolls = [], damage = [], cautions = [], chance } = state?.preview ?? {};
  const rolling = rolls.length > 0 || damage.length > 0;
  const form = useRef<HTMLDivElement>(null);
  const waitingOn = state?.steps.find(({ value }) => !value)?.blank.name;

  useEffect(() => {
    if (waitingOn)
      [...(form.current?.querySelectorAll(".field") ?? [])]
        .at(-1)
        ?.scrollIntoView({ block: "nearest" });
  }, [waitingOn]);

  async function commit() {
    const settled = await draft.settled;
    if (settled.ready) await onCommit(settled);
  }

  function onKeyDown(event: KeyboardEvent) {
    if (event.key === "Escape") onCancel();
    else if (event.key === "Enter" && event.target instanceof HTMLInputElement) {
      form.current?.querySelector<HTMLElement>(".primary")?.click();
    } else return;
    event.preventDefault();
  }

  return (
    <div ref={form} class="draft" role="form" aria-label={draft.label} onKeyDown={onKeyDown}>
      <div class="stack">
        <h2>{draft.label}</h2>
        {question && <p class="question">{question}</p>}
        {cautions.map(({ text }, index) => (
          <Notice key={index}>{text}</Notice>
        ))}
        {state?.steps.map((step) => (
          <BlankInput key={step.blank.name} draft={draft} step={step} />
        ))}
        {chance && <Odds chance={chance} />}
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
        <Problem error={state?.error} />
      </div>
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
