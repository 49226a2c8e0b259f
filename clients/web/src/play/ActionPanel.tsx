/** What this seat can do now. */

import { command, Role, type Decision, type View } from "fraylog-client";
import { ClipboardList, FastForward, Lightbulb, Trophy, Undo2 } from "lucide-preact";
import { useEffect, useRef } from "preact/hooks";
import { Emblem, sideLooks } from "../board/sides";
import { Onward } from "../chapters/Onward";
import { nameIn, verdict } from "../table/fight";
import type { Scene } from "../table/scene";
import { classes } from "../ui/classes";
import { Button, Switch } from "../ui/controls";
import { AlertSwitch } from "./AlertSwitch";
import { DraftForm } from "./DraftForm";
import type { Controller } from "./controller";
import { Inspected } from "./Inspected";
import { News } from "./News";
import { LoadedAnswers, useDrawnOffers } from "./Offers";
import { OrdersFor } from "./Orders";
import { PlanList, StandingPlan } from "./PlanList";
import { PlanPanel } from "./Planning";
import { Recap } from "./Recap";
import { SpotPanel } from "./SpotPanel";
import { asksForDice, moveAmong, offerKey } from "./values";

export function ActionPanel(scene: Scene & { controller: Controller }) {
  const { fight, controller, info, view } = scene;
  const [draft, decision, busy] = [
    controller.draft.value,
    controller.decision.value,
    controller.busy.value,
  ];
  const inspected = view.tokens.find(({ id }) => id === controller.inspected.value);
  const [spot, planning] = [controller.spot.value, controller.planning.value];
  const { absence } = controller;
  const atRest = !(draft ?? inspected ?? spot ?? planning);
  const offered = controller.offers.value?.map(offerKey).join();
  const panel = useRef<HTMLElement>(null);
  const list = useRef<HTMLDivElement>(null);

  // The control that had the keyboard goes with its offer, so the panel takes over from it.
  useEffect(() => {
    if (document.activeElement === document.body) panel.current?.focus({ preventScroll: true });
  }, [draft, decision?.id, busy, offered]);
  useEffect(() => {
    list.current?.scrollTo(0, 0);
  }, [decision?.id]);

  if (!draft && fight.moment.value !== undefined) return null;
  const asked = decision?.interrupts && (!draft || draft.base.decisionId === decision.id);
  return (
    <section
      ref={panel}
      class={classes("actions", { asked })}
      aria-label="Actions"
      aria-busy={busy}
      tabindex={-1}
    >
      {(atRest || asksForDice(controller.offers.value)) && <News absence={absence} />}
      {(draft ?? (atRest && !absence.missed.value)) && (
        <Recap {...scene} blowsOnly={Boolean(draft)} />
      )}
      {draft ? (
        <DraftForm
          draft={draft}
          view={view}
          question={asked ? decision.question : undefined}
          busy={busy}
          onCommit={(state) => controller.submit(draft.label, [state.command], draft)}
          onCancel={() => controller.close()}
        />
      ) : planning ? (
        <PlanPanel key={planning} controller={controller} view={view} figure={planning} />
      ) : spot ? (
        <SpotPanel {...scene} spot={spot} />
      ) : inspected ? (
        <Inspected controller={controller} view={view} token={inspected} />
      ) : (
        <div ref={list} class="stack">
          {view.result && (
            <h2 class="verdict">
              <Trophy aria-hidden="true" /> {verdict(view)}
            </h2>
          )}
          {decision ? (
            <Deciding controller={controller} view={view} decision={decision} />
          ) : (
            <Idle controller={controller} view={view} />
          )}
          {(view.result ?? (view.exploring && !decision)) && <Onward {...scene} rulings />}
          <PlanList controller={controller} view={view} deciding={decision?.owner} />
          {view.takeBackSeat === info.seat && (
            <Button
              kind="quiet"
              icon={Undo2}
              disabled={busy}
              onClick={() => controller.submit("Take back", [command("take-back")])}
            >
              Take back my last command
            </Button>
          )}
          {!decision && !view.result && !view.exploring && info.role === Role.PLAYER && (
            <AlertSwitch />
          )}
          {controller.isGm.value && !view.result && !view.exploring && (
            <Switch
              on={controller.forEveryone.value}
              onChange={(on) => (controller.forEveryone.value = on)}
            >
              Decide for everyone
            </Switch>
          )}
        </div>
      )}
    </section>
  );
}

function Idle({ controller, view }: { controller: Controller; view: View }) {
  if (view.result)
    return (
      <p class="faint">Open any line of the log to see why, or save the replay under Table.</p>
    );
  const open = controller.answerable.value;
  if (view.exploring)
    return (
      <>
        <p class="faint">
          {open.length ? "Tap any figure, then where it goes." : "Tap a figure to see its sheet."}
        </p>
        {open.length > 0 && <Deciders controller={controller} view={view} decisions={open} />}
      </>
    );
  const plans = controller.plans.planners.value.length > 0 && !controller.isGm.value;
  return (
    <>
      <p class="faint">
        {view.decisions[0]?.interrupts
          ? view.decisions[0].question || "Someone has a choice to make."
          : view.decisions.length
            ? `Tap ${plans ? "an enemy to plan ahead, or " : ""}a figure to see its sheet${controller.mayRule("terrain") ? ", or the map to change it" : ""}.`
            : "The table waits on a choice that your side cannot see."}
      </p>
      {open.length > 0 && (
        <Deciders controller={controller} view={view} decisions={open} lead="Decide for " />
      )}
    </>
  );
}

function Deciding({
  controller,
  view,
  decision,
}: {
  controller: Controller;
  view: View;
  decision: Decision;
}) {
  const { optional, owner } = decision;
  const fellows = controller.answerable.value.filter(
    ({ seat }) => optional || seat === decision.seat,
  );
  const mayPlan =
    !decision.interrupts && controller.plans.planners.value.some(({ id }) => id === owner);
  const plan = controller.plans.of(owner);
  const failed = Boolean(plan?.failure);
  const busy = controller.busy.value;
  const defaults = fellows.flatMap(({ defaultCommand }) => defaultCommand ?? []);
  const drawn = useDrawnOffers(controller, decision);
  // Where nothing waits, doing nothing needs no button.
  const offers = drawn.offers.filter(
    (each) => !optional || each.command?.kind !== decision.defaultCommand?.kind,
  );
  return (
    <>
      {fellows.length > 1 && <Deciders controller={controller} view={view} decisions={fellows} />}
      {plan && failed && <StandingPlan {...{ controller, view, plan }} changeable />}
      <header>
        <div>
          <h2 class="question">{decision.question}</h2>
          {moveAmong(drawn.offers) && (
            <p class={classes("faint", { blank: drawn.blank })}>
              {optional
                ? "Tap a marked space to go there, or a door."
                : "Tap a marked space, or an enemy."}
            </p>
          )}
        </div>
        {!optional && (
          <div class="helps">
            {mayPlan && (
              <Button kind="chip" icon={ClipboardList} onClick={() => controller.plan(owner)}>
                Plan
              </Button>
            )}
            <Button
              kind="chip hint-button"
              icon={Lightbulb}
              disabled={busy}
              onClick={() => controller.suggest(decision)}
            >
              Hint
            </Button>
          </div>
        )}
        {optional && controller.isGm.value && (
          <Button kind="chip" onClick={() => controller.choose(undefined)}>
            Done
          </Button>
        )}
      </header>
      <LoadedAnswers controller={controller} {...drawn} offers={offers} />
      {!drawn.standIn && <OrdersFor {...{ controller, view, decision }} offers={drawn.offers} />}
      {plan && !failed && <StandingPlan {...{ controller, view, plan }} changeable />}
      {fellows.length > 1 && !optional && (
        <Button
          kind="quiet"
          icon={FastForward}
          disabled={busy}
          onClick={() => controller.submit("Pass", defaults)}
        >
          Pass for {fellows.length === 2 ? "both" : `all ${fellows.length}`}
        </Button>
      )}
    </>
  );
}

function Deciders({
  controller,
  view,
  decisions,
  lead,
}: {
  controller: Controller;
  view: View;
  decisions: Decision[];
  lead?: string;
}) {
  const look = sideLooks(view);
  return (
    <div class="deciders" role="group" aria-label="Who decides">
      {decisions.map((decision) => {
        const token = view.tokens.find(({ id }) => id === decision.owner);
        return (
          <Button
            key={decision.id}
            kind="chip"
            pressed={decision === controller.decision.value}
            onClick={() => controller.choose(decision)}
            onApproach={() => controller.expect(decision.owner)}
          >
            {token && <Emblem look={look(token.side)} />}
            {lead}
            {nameIn(view, decision.owner)}
          </Button>
        );
      })}
    </div>
  );
}
