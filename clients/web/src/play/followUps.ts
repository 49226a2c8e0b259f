/** What each figure has moved in order to do. It is opened when the figure may next act. */

import { command, type Command, type Decision } from "fraylog-client";
import type { Fight } from "../table/fight";
import { toast } from "../ui/toasts";
import type { FollowUp } from "./draft";
import type { Plans } from "./plans";
import type { Shelf } from "./shelf";
import { textOf } from "./values";

export class FollowUps {
  constructor(
    private readonly fight: Fight,
    private readonly shelf: Shelf,
    private readonly plans: Plans,
  ) {}

  /** A command is being given, with or without something to follow it. Gives whose that is. */
  note(given: Command, followUp?: FollowUp): string | undefined {
    const { turn = 0, decisions = [] } = this.fight.view.peek() ?? {};
    const decision = decisions.find(({ id }) => id === given.decisionId);
    if (!decision?.id || decision.interrupts) return undefined;
    const [figure, seq] = [decision.owner, this.fight.log.shown.peek()];
    const noted = followUp ? [{ ...followUp, figure, turn, seq, after: decision.id }] : [];
    this.shelf.set("follow-ups", [...this.others(figure), ...noted]);
    return followUp && figure;
  }

  /** One figure's, or everyone's. */
  drop(figure?: string): void {
    this.shelf.set("follow-ups", figure === undefined ? [] : this.others(figure));
  }

  /** What waits for this decision, if anything. It is given out once. */
  take({ id, owner, interrupts }: Decision): FollowUp | undefined {
    const waiting = this.shelf.get("follow-ups")?.find(({ figure }) => figure === owner);
    if (!waiting || interrupts || waiting.after === id) return undefined;
    this.shelf.set("follow-ups", this.others(owner));
    const { view, log } = this.fight;
    if (waiting.turn !== view.peek()?.turn || log.rewoundSince(waiting.seq)) return undefined;
    // A plan from another device is about to answer.
    if (this.plans.of(owner)?.action.length) return undefined;
    const since = log.entries.slice(waiting.seq + 1).flatMap(({ lines }) => lines);
    if (since.some(({ kind }) => kind === "fight-began" || kind === "chapter-began"))
      return undefined;
    if (since.some(({ kind, facts }) => kind === "surprised" && textOf(facts.figure) === owner)) {
      toast(`The move stopped short, so “${waiting.label}” is dropped. Choose afresh.`);
      return undefined;
    }
    const { kind, args } = waiting.command;
    return { label: waiting.label, command: command(kind, args, id) };
  }

  private others(figure: string) {
    return this.shelf.get("follow-ups")?.filter((each) => each.figure !== figure) ?? [];
  }
}
