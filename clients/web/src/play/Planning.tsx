/** Leaving a figure a plan: a ready-made one, or one put together from parts. */

import { create } from "@bufbuild/protobuf";
import { PlanSchema, type Command, type Offer, type Plan, type View } from "fraylog-client";
import { ClipboardCheck, X } from "lucide-preact";
import { useState } from "preact/hooks";
import { nameIn } from "../table/fight";
import { Button, Field, IconButton, Menu, Picker, Problem } from "../ui/controls";
import { Fold } from "../ui/Fold";
import { messageOf } from "../ui/toasts";
import { useLasting } from "../ui/useLasting";
import { useLoad } from "../ui/useLoad";
import type { Controller } from "./controller";
import { Orders } from "./Orders";
import { StandingPlan } from "./PlanList";
import { commandKey } from "./values";

interface Props {
  controller: Controller;
  view: View;
  figure: string;
}

/** A move or an action, and its two fallbacks. */
const MOST_TRIED = 3;
const MOST_READY_MADE = 6;

/** They are fetched again only as figures come, go or fall, so that none moves under a finger. */
function usePlanOffers({ controller, view, figure }: Props, target?: string) {
  const standing = view.tokens.flatMap(({ id, out }) => (out ? [] : id)).join();
  return useLoad(
    () => controller.live.table.planOffers(figure, target),
    [figure, target, standing],
  );
}

export function PlanPanel(props: Props) {
  const { controller, view, figure } = props;
  const { value: offers, error, current } = usePlanOffers(props);
  const [plan, name] = [controller.plans.of(figure), nameIn(view, figure)];
  const loading = useLasting(!current);
  const plans = offers?.plans ?? [];
  const isAsked = controller.awaited.value.some(
    (each) => each.owner === figure && !each.interrupts,
  );
  return (
    <div class="stack" tabindex={0}>
      <header>
        <div>
          <h2>Plan for {name}</h2>
          <p class="faint">
            {isAsked
              ? `What ${name} can do now is done at once.`
              : "It is done when the time comes."}
          </p>
        </div>
        <IconButton icon={X} label="Close" onClick={() => controller.close()} />
      </header>
      {plan && <StandingPlan {...{ controller, view, plan }} />}
      {loading && <Waiting controller={controller} />}
      <Problem error={error} />
      {offers && (
        <>
          <ReadyMade controller={controller} plans={plans.slice(0, MOST_READY_MADE)} />
          {plans.length > MOST_READY_MADE && (
            <Fold title="More plans">
              <ReadyMade controller={controller} plans={plans.slice(MOST_READY_MADE)} />
            </Fold>
          )}
          <Fold title="Put together your own">
            <OwnPlan {...props} />
          </Fold>
          <Fold title="Standing orders">
            <Orders {...props} />
          </Fold>
        </>
      )}
    </div>
  );
}

/** Under a tapped enemy: for the figure that decides, or else the first that has no plan yet. */
export function PlansAgainst({
  controller,
  view,
  target,
}: Omit<Props, "figure"> & { target: string }) {
  const { plans } = controller;
  const { side, out } = view.tokens.find(({ id }) => id === target) ?? {};
  const planners = out ? [] : plans.planners.value.filter((each) => each.side !== side);
  const [picked, setPicked] = useState(controller.decision.peek()?.owner);
  const planner =
    planners.find(({ id }) => id === picked) ??
    planners.find(({ id }) => !plans.stands(id)) ??
    planners[0];
  if (!planner) return null;
  return (
    <Field label={`Leave ${planner.name} a plan`}>
      {planners.length > 1 && (
        <Picker
          label="Whose plan"
          choices={planners.map(({ name }) => name)}
          picked={planners.indexOf(planner)}
          onPick={(index) => setPicked(planners[index]?.id)}
        />
      )}
      <AimedAt key={planner.id + target} {...{ controller, view, target }} figure={planner.id} />
    </Field>
  );
}

function AimedAt(props: Props & { target: string }) {
  const { controller, target } = props;
  const { value, error, current } = usePlanOffers(props, target);
  const aimed = value?.plans.filter((plan) => plan.target === target);
  return (
    <>
      {useLasting(!current) && <Waiting controller={controller} />}
      {error !== undefined && <p class="faint">{messageOf(error)}</p>}
      {aimed && (
        <ReadyMade controller={controller} plans={aimed.length ? aimed : (value?.plans ?? [])} />
      )}
    </>
  );
}

function Waiting({ controller }: { controller: Controller }) {
  const connected = controller.live.fight.connected.value;
  return <p role="status">{connected ? "Loading the plans…" : "Plans need the connection."}</p>;
}

function ReadyMade({ controller, plans }: { controller: Controller; plans: Plan[] }) {
  return (
    <div class="answers ready-made">
      {plans.map((plan) => (
        <Button
          key={plan.text}
          kind="offer"
          disabled={controller.busy.value}
          onClick={() => controller.leavePlan(plan)}
        >
          <span>{plan.text}</span>
        </Button>
      ))}
    </div>
  );
}

/** It starts from the plan that stands, whose enemy may not be among the nearest few. */
function OwnPlan(props: Props) {
  const { controller, view, figure } = props;
  const old = controller.plans.of(figure);
  const [move, setMove] = useState(old?.move ?? []);
  const [action, setAction] = useState(old?.action ?? []);
  const near = usePlanOffers(props);
  const own = view.tokens.find(({ id }) => id === figure);
  const enemies = view.tokens.filter(({ side, out }) => side !== own?.side && !out);
  const [target, setTarget] = useState(enemies.find(({ id }) => id === old?.target)?.id);
  const aimed = usePlanOffers(props, target);
  const parts = (name: "moves" | "actions") => [
    ...(aimed.value?.[name] ?? []),
    ...(near.value?.[name] ?? []),
  ];
  const listed = new Set(near.value?.plans.map((plan) => plan.target));
  const others = enemies.filter(({ id }) => !listed.has(id));
  if (!near.value) return <Problem error={near.error} />;
  return (
    <>
      {others.length > 0 && (
        <Menu
          label="Another enemy"
          hint="Add choices for an enemy further off…"
          choices={others.map(({ name }) => name)}
          picked={others.findIndex(({ id }) => id === target)}
          onPick={(index) => setTarget(others[index]?.id)}
        />
      )}
      <Problem error={aimed.error} />
      <Part label="Move" offers={parts("moves")} tried={move} onChange={setMove} />
      <Part label="Action" offers={parts("actions")} tried={action} onChange={setAction} />
      <Button
        kind="primary"
        icon={ClipboardCheck}
        disabled={controller.busy.value || !(move.length + action.length)}
        onClick={() => controller.leavePlan(create(PlanSchema, { figure, move, action }))}
      >
        Leave this plan
      </Button>
    </>
  );
}

/** A menu for the first choice, and one for each fallback once the choice before it is made. */
function Part(props: {
  label: string;
  offers: Offer[];
  tried: Command[];
  onChange: (tried: Command[]) => void;
}) {
  const { label, offers, tried, onChange } = props;
  const known = new Map<string, { label: string; group: string; command: Command }>();
  for (const command of tried)
    known.set(commandKey(command), { label: "As planned before", group: "", command });
  for (const { label, group, command } of offers) {
    if (!command) continue;
    known.delete(commandKey(command));
    known.set(commandKey(command), { label, group, command });
  }
  const [keys, choices] = [[...known.keys()], [...known.values()]];
  const names = [label, `${label}, if that cannot be done`, `${label}, if neither can`];
  return names.slice(0, Math.min(tried.length + 1, MOST_TRIED)).map((name, place) => (
    <Field key={name} label={name}>
      <Menu
        label={name}
        choices={["Ask me", ...choices.map((each) => each.label)]}
        groups={["", ...choices.map(({ group }) => group)]}
        picked={tried[place] ? keys.indexOf(commandKey(tried[place])) + 1 : 0}
        onPick={(index) => {
          const picked = choices[index - 1]?.command;
          onChange(picked ? tried.toSpliced(place, 1, picked) : tried.slice(0, place));
        }}
      />
    </Field>
  ));
}
