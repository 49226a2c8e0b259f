/** Which of the open decisions are one seat's, and which of those it is looking at. */

import { computed, signal } from "@preact/signals";
import { Role, type Decision } from "fraylog-client";
import type { Live } from "../table/live";

export class OpenDecisions {
  /** A GM's choice to decide for every seat that a person would. */
  readonly forEveryone = signal(false);
  protected readonly chosen = signal<Decision["id"]>();
  /** The figure picked while exploring, whose decision has a new id after each answer. */
  protected readonly explorer = signal<Decision["owner"]>();

  readonly isGm = computed(() => this.live.fight.info.value?.role === Role.GM);

  /** The open decisions that no bot is about to answer. */
  readonly pending = computed(() => {
    const { decisions = [], seats = [] } = this.live.fight.view.value ?? {};
    const people = seats.filter(({ bot }) => !bot).map(({ name }) => name);
    const behind = this.live.playback.behind.value;
    return decisions.filter(({ seat, optional }) => optional || (!behind && people.includes(seat)));
  });

  readonly mine = computed(() => {
    const own = this.live.fight.info.value?.seat;
    return this.pending.value.filter(({ seat }) => seat === own || this.forEveryone.value);
  });

  /** Those that the table waits on this seat for. */
  readonly awaited = computed(() => this.mine.value.filter(({ optional }) => !optional));

  /** The decisions that this seat may answer. */
  readonly answerable = computed(() => (this.isGm.value ? this.pending : this.mine).value);

  /** While exploring, one tap moves a figure, so a GM has none in hand until one is picked. */
  readonly decision = computed(() => {
    const open = this.answerable.value;
    return (
      open.find(({ id }) => id === this.chosen.value) ??
      this.awaited.value[0] ??
      open.find(({ owner, optional }) => optional && owner === this.explorer.value) ??
      (this.isGm.value ? undefined : open[0])
    );
  });

  constructor(readonly live: Live) {}

  protected select(decision?: Decision): void {
    this.chosen.value = decision?.id;
    this.explorer.value = decision?.optional ? decision.owner : undefined;
  }
}
