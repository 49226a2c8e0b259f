/** A figure's standing orders: the questions that it answers the same way each time. */

import { command, type Decision, type Offer, type View } from "fraylog-client";
import { Field, Picker } from "../ui/controls";
import { Fold } from "../ui/Fold";
import type { Controller } from "./controller";

const ORDERS = ["ask", "always", "never"];

interface Props {
  controller: Controller;
  view: View;
}

export function Orders({
  controller,
  view,
  figure,
  only,
}: Props & { figure: string; only?: string[] }) {
  const topics = controller.live.fight.info.value?.orderTopics ?? [];
  return (
    <div class="orders stack">
      {topics
        .filter(({ topic }) => only?.includes(topic) ?? true)
        .map(({ topic, label }) => {
          const given = view.orders.find((each) => each.figure === figure && each.topic === topic);
          return (
            <Field key={topic} label={label}>
              <Picker
                label={label}
                choices={["Ask", "Always", "Never"]}
                picked={ORDERS.indexOf(given?.order ?? "ask")}
                onPick={(index) =>
                  controller.outbox.send("Standing order", [
                    command("order", { figure, topic, order: ORDERS[index] ?? "ask" }),
                  ])
                }
              />
            </Field>
          );
        })}
    </div>
  );
}

/** Those that bear on a decision. A topic is named for the kind of command that it gives. */
export function OrdersFor(props: Props & { decision: Decision; offers: Offer[] }) {
  const { controller, view, decision, offers } = props;
  const topics = controller.live.fight.info.value?.orderTopics.map(({ topic }) => topic) ?? [];
  const only = topics.filter((topic) => offers.some((offer) => offer.command?.kind === topic));
  if (!only.length || decision.optional) return null;
  return (
    <Fold key={decision.id} title="Be asked less: standing orders" kind="asked-less">
      <Orders {...{ controller, view, only }} figure={decision.owner} />
    </Fold>
  );
}
