/** Keeps what a seat has half done true to the board, and opens what a new decision calls for. */

import { effect, untracked } from "@preact/signals";
import type { Decision, Offer, View } from "fraylog-client";
import { toast } from "../ui/toasts";
import type { Controller } from "./controller";
import { asksForDice, moveKey } from "./values";

/** Until the returned function is called. */
export function trackDrafts(controller: Controller): () => void {
  const { draft, outbox, planning, plans } = controller;
  let last: { decision?: Decision; view?: View; offers?: Offer[] } = {};
  return effect(() => {
    const [decision, view] = [controller.decision.value, controller.live.fight.view.value];
    const offers = controller.offers.value;
    untracked(() => {
      if (last.view && view?.chapter?.number !== last.view.chapter?.number) {
        controller.followUps.drop();
        controller.choose(undefined);
      }
      const moved = view !== last.view || decision !== last.decision;
      const answers = draft.value?.base.decisionId;
      if (answers && !view?.decisions.some(({ id }) => id === answers)) draft.value = undefined;
      if (!plans.planners.value.some(({ id }) => id === planning.value)) planning.value = undefined;
      const inspected = controller.inspected.value;
      if (inspected && !view?.tokens.some(({ id }) => id === inspected)) controller.inspect();
      // Its own record may come before its receipt, and it would then be refused as done already.
      const given = outbox.unsent.value.some(({ id }) => id === draft.value?.id.value);
      if (moved && !given) void draft.value?.refresh();
      // Offers may come after their board. A move that they leave as it was stays on the map.
      if (moved || moveKey(offers) !== moveKey(last.offers)) controller.showReach(offers);
      const another = decision?.id !== last.decision?.id;
      // A plan that is half made gives way only to a question that has stopped the table.
      const keepsPlace = planning.value && !decision?.interrupts;
      if (decision && another && !keepsPlace) controller.inspect();
      if (decision && another && !draft.value) void followUp(controller, decision);
      if (offers && (another || !last.offers)) askForDice(controller, offers);
      last = { decision, view, offers };
    });
  });
}

async function followUp(controller: Controller, decision: Decision): Promise<void> {
  const waiting = controller.followUps.take(decision);
  if (!waiting) return;
  const draft = controller.draftOf(waiting);
  if (!decision.optional) controller.draft.value = draft;
  const { error } = await draft.settled;
  if (decision.optional && !error) {
    await controller.idle();
    await controller.giveOrOpen(draft);
  } else if (error && (decision.optional || controller.draft.peek() === draft)) {
    controller.close();
    toast(`“${waiting.label}” is no longer possible.`);
  }
}

function askForDice(controller: Controller, offers: Offer[]): void {
  if (offers[0] && asksForDice(offers) && !controller.draft.peek()) controller.open(offers[0]);
}
