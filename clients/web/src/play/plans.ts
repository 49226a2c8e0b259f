/** The plans that this seat has left, as the server last gave them. */

import { computed, effect, signal, untracked } from "@preact/signals";
import type { Plan, Token } from "fraylog-client";
import { figuresOf } from "../table/fight";
import type { Live } from "../table/live";

export class Plans {
  readonly all = signal<Plan[]>([]);
  /** Why they could not be fetched. */
  readonly failure = signal<unknown>();
  private asked = 0;

  /** The seat's figures that can be left a plan now. */
  readonly planners = computed((): Token[] => {
    const [view, info] = [this.live.fight.view.value, this.live.fight.info.value];
    if (!view || !info || view.exploring || view.result) return [];
    if (view.seats.some(({ name, bot }) => name === info.seat && bot)) return [];
    const own = figuresOf(view, info.seat);
    return view.tokens.filter(({ id, out }) => own.includes(id) && !out);
  });

  constructor(private readonly live: Live) {}

  of(figure: string): Plan | undefined {
    return this.all.value.find((plan) => plan.figure === figure);
  }

  /** Whether it has a plan that is still to be carried out. */
  stands(figure: string): boolean {
    const { move = [], action = [] } = this.of(figure) ?? {};
    return move.length + action.length > 0;
  }

  /** Keep them current until the returned function is called. */
  track(): () => void {
    const { view, info, log, connected } = this.live.fight;
    // Any record may use up a plan. With none, only another device can have made one, which is
    // looked for once a turn, at each of the seat's decisions, and on coming back to this window.
    const occasion = computed(() => {
      if (!this.planners.value.length || !connected.value) return undefined;
      if (this.all.value.length) return String(log.shown.value);
      const own = view.value?.decisions.find(({ seat }) => seat === info.value?.seat);
      return JSON.stringify([view.value?.turn, own?.id]);
    });
    const look = () => {
      if (occasion.peek()) void this.refresh();
    };
    const stop = effect(() => {
      if (occasion.value) untracked(look);
      else if (!this.planners.value.length) this.forget();
    });
    addEventListener("focus", look);
    return () => {
      removeEventListener("focus", look);
      stop();
    };
  }

  async refresh(): Promise<void> {
    const mine = ++this.asked;
    try {
      const plans = await this.live.table.plans();
      if (mine === this.asked) [this.all.value, this.failure.value] = [plans, undefined];
    } catch (error) {
      if (mine === this.asked) this.failure.value = error;
    }
  }

  private forget(): void {
    this.asked++;
    if (this.all.peek().length) this.all.value = [];
    this.failure.value = undefined;
  }
}
