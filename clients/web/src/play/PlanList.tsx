/** The plans that stand, and the way to make one. */

import { create } from "@bufbuild/protobuf";
import { PlanSchema, type Plan, type View } from "fraylog-client";
import { ClipboardList, Pencil, X } from "lucide-preact";
import { nameIn } from "../table/fight";
import { Button, IconButton, Notice } from "../ui/controls";
import { messageOf } from "../ui/toasts";
import type { Controller } from "./controller";

interface Props {
  controller: Controller;
  view: View;
}

/** The figure that is `deciding` has its button elsewhere. */
export function PlanList({ controller, view, deciding }: Props & { deciding?: string }) {
  const { plans } = controller;
  const planners = plans.planners.value;
  if (!planners.length) return null;
  const without = planners.filter(({ id }) => id !== deciding && !plans.of(id));
  const left = planners.flatMap(({ id }) => (id === deciding ? [] : (plans.of(id) ?? [])));
  const failure = plans.failure.value;
  return (
    <>
      {left.map((plan) => (
        <StandingPlan key={plan.figure} {...{ controller, view, plan }} changeable />
      ))}
      {without.length > 0 && (
        <div class="row" role="group" aria-label="Plan ahead">
          {without.map(({ id, name }) => (
            <Button key={id} kind="chip" icon={ClipboardList} onClick={() => controller.plan(id)}>
              Plan for {name}
            </Button>
          ))}
        </div>
      )}
      {failure !== undefined && <Notice>Your plans cannot be shown. {messageOf(failure)}</Notice>}
    </>
  );
}

export function StandingPlan(props: Props & { plan: Plan; changeable?: boolean }) {
  const { controller, view, plan, changeable } = props;
  const { figure, text, failure } = plan;
  const title = `${nameIn(view, figure)}'s plan`;
  return (
    <div class="plan" role="group" aria-label={title}>
      <p>
        <strong>{title}:</strong> {controller.plans.stands(figure) && text}{" "}
        {failure && <span class="failure">Could not be done: {failure}</span>}
      </p>
      {changeable && (
        <IconButton icon={Pencil} label="Change the plan" onClick={() => controller.plan(figure)} />
      )}
      <IconButton
        icon={X}
        label="Clear the plan"
        onClick={() => controller.leavePlan(create(PlanSchema, { figure }))}
      />
    </div>
  );
}
