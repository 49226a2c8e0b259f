/** What one seat is in the middle of: which decision, which draft, and giving the command. */

import { create } from "@bufbuild/protobuf";
import { batch, computed, effect, signal, untracked } from "@preact/signals";
import {
  command,
  newCommandId,
  PlanSchema,
  type Command,
  type Decision,
  type Offer,
  type Plan,
} from "fraylog-client";
import { nameIn } from "../table/fight";
import type { Live } from "../table/live";
import { DOUBLE_TAP_MS } from "../ui/doubleTaps";
import { Absence } from "./absence";
import { Draft, remembering, type DraftOptions, type FollowUp, type Previewer } from "./draft";
import { FollowUps } from "./followUps";
import { offerFor } from "./hints";
import { OfferCache } from "./offerCache";
import { OpenDecisions } from "./openDecisions";
import { Outbox } from "./outbox";
import { Plans } from "./plans";
import { Shelf } from "./shelf";
import type { Labelled, MapSpot } from "./spots";
import { moveAmong } from "./values";

/** An offer that has not been previewed by then opens as a form, so that the tap is seen and kept. */
const SLOW_PREVIEW_MS = 500;

export class Controller extends OpenDecisions {
  /** The draft that the person has opened. */
  readonly draft = signal<Draft>();
  /** The deciding figure's move, shown on the map before anything is opened. */
  readonly reach = signal<Draft>();
  /** An offer against the inspected figure, shown on the map before it is picked. */
  readonly considered = signal<Draft>();
  /** The figure whose sheet was asked for with a tap. */
  readonly inspected = signal<string>();
  /** The door or the ground that was asked about with a tap. */
  readonly spot = signal<MapSpot>();
  /** The figure whose plan is being made. */
  readonly planning = signal<string>();
  /** Just after a command, a tap is the second half of a double tap, not the next answer. */
  private readonly justGiven = signal(false);

  readonly absence: Absence;
  readonly plans: Plans;
  readonly offerCache: OfferCache;
  readonly outbox: Outbox;
  readonly shelf: Shelf;
  readonly followUps: FollowUps;

  /** The decision's offers, once any are known. They may be a moment behind the board. */
  readonly offers = computed(
    () => this.decision.value && this.offerCache.known(this.decision.value),
  );

  readonly selected = computed(
    () => this.inspected.value ?? this.planning.value ?? this.decision.value?.owner,
  );

  /** True from a command until its record is on show. */
  readonly busy = computed(
    () =>
      this.justGiven.value ||
      this.outbox.unsent.value.some(({ held }) => !held) ||
      this.live.fight.log.shown.value < this.outbox.lastSeq.value,
  );

  private readonly previewer = computed(() => {
    const seq = this.live.fight.log.shown.value;
    return { seq, preview: remembering((command) => this.live.table.preview(command)) };
  });

  readonly preview: Previewer = (command) => this.previewer.peek().preview(command);

  constructor(live: Live) {
    super(live);
    this.absence = new Absence(live);
    this.plans = new Plans(live);
    this.offerCache = new OfferCache(live.fight, live.link);
    const owner = () => {
      const { seat, role } = live.fight.info.peek() ?? {};
      return JSON.stringify([live.table.id, role, seat]);
    };
    this.shelf = new Shelf(owner);
    this.outbox = new Outbox(live.table, owner, ({ id, plan }, taken) =>
      plan ? void this.plans.refresh() : this.settle(id, taken),
    );
    this.followUps = new FollowUps(live.fight, this.shelf, this.plans);
  }

  /** Keep the offers, plans and news current until the returned function is called. */
  track(): () => void {
    const { moment, failure } = this.live.fight;
    const onShow = computed(() =>
      moment.value === undefined && !failure.value ? this.decision.value : undefined,
    );
    const stops = [this.offerCache.track(onShow), this.keepDraft()];
    stops.push(this.plans.track(), this.absence.track());
    return () => stops.forEach((stop) => stop());
  }

  choose(decision?: Decision): void {
    batch(() => {
      this.close();
      this.select(decision);
    });
  }

  /** Ask ahead for the offers of a figure that may be about to be picked. */
  expect(figure: string): void {
    const decision = this.answerable.peek().find(({ owner }) => owner === figure);
    if (decision) this.offerCache.askAhead(decision);
  }

  inspect(figure?: string): void {
    this.inspected.value = figure;
    this.spot.value = undefined;
    this.considered.value = undefined;
    this.planning.value = undefined;
  }

  plan(figure: string): void {
    this.inspect();
    this.planning.value = figure;
  }

  /** One with no commands clears the old one. */
  async leavePlan(plan: Plan): Promise<void> {
    const [view, clears] = [this.live.fight.view.peek(), !plan.move.length && !plan.action.length];
    const name = view ? nameIn(view, plan.figure) : plan.figure;
    const label = clears ? `Clear ${name}'s plan` : `Plan for ${name}`;
    if (!clears) this.followUps.drop(plan.figure);
    if (!(await this.outbox.send(label, [], { plan })) || clears) return;
    if (!this.draft.peek()) this.close();
    this.absence.dismiss();
  }

  consider(offer?: Labelled): void {
    this.considered.value = offer && this.draftOf(offer);
  }

  open(offer: Labelled, options?: DraftOptions): void {
    this.draft.value = this.draftOf(offer, options);
  }

  close(): void {
    batch(() => {
      this.draft.value = undefined;
      this.inspect();
      this.showReach(this.offers.peek());
    });
  }

  showReach(offers?: Offer[]): void {
    const move = moveAmong(offers);
    this.reach.value = move && this.draftOf(move);
  }

  /** Take up an offer. One with nothing to fill in, roll or beware of is given at once. */
  take(offer: Labelled, followUp?: FollowUp): Promise<void> {
    return this.giveOrOpen(this.draftOf(offer, { followUp }));
  }

  /** While exploring, a move is given as soon as it has a route, and takes its natural facing. */
  async giveOrOpen(draft: Draft): Promise<void> {
    let opened = false;
    const timer = setTimeout(() => (opened = Boolean((this.draft.value = draft))), SLOW_PREVIEW_MS);
    const { steps, preview, command, ready } = await draft.settled;
    clearTimeout(timer);
    if (this.draft.peek() !== draft && (opened as boolean)) return;
    const shown = preview && [...preview.rolls, ...preview.damage, ...preview.cautions];
    const filled = !steps.length || (ready && Object.keys(draft.picks.peek()).length > 0);
    if (shown?.length === 0 && filled) await this.submit(draft.label, [command], draft);
    else this.draft.value = draft;
  }

  /** Open what the bot would do, to be looked over before it is given. */
  async suggest(decision: Decision): Promise<void> {
    const [advice, offers] = await Promise.all([
      this.live.table.suggest(decision.id),
      this.offerCache.current(decision),
    ]);
    this.open(offerFor(advice, offers), { picks: advice.args });
  }

  /** Give commands together. A `draft` gives its id, so that confirming it twice counts once. */
  async submit(label: string, commands: Command[], draft?: Draft): Promise<void> {
    if (this.busy.peek()) return;
    this.justGiven.value = true;
    this.absence.dismiss();
    setTimeout(() => (this.justGiven.value = false), DOUBLE_TAP_MS);
    for (const each of commands) {
      // What is chosen now, to follow a move, goes before whatever was planned earlier.
      const figure = this.followUps.note(each, draft?.options.followUp);
      if (figure && this.plans.stands(figure)) void this.leavePlan(create(PlanSchema, { figure }));
    }
    const taken = await this.outbox.send(label, commands, draft && { id: draft.id.peek() });
    if (taken && !this.draft.peek()) this.close();
    if (taken) this.live.fight.lookAt(undefined);
  }

  mayRule(kind: string): boolean {
    const { info } = this.live.fight;
    const offered = info.value?.rulings.some(({ command }) => command?.kind === kind);
    return this.isGm.value && Boolean(offered);
  }

  draftOf(offer: Labelled, options?: DraftOptions): Draft {
    return new Draft(offer.label, offer.command ?? command(""), this.preview, options);
  }

  /** Resolves once the last command is on show. */
  async idle(): Promise<void> {
    let stop: (() => void) | undefined;
    await new Promise<void>(
      (done) => (stop = effect(() => (this.busy.value ? undefined : done()))),
    );
    stop?.();
  }

  private settle(id: string, taken: boolean): void {
    const draft = this.draft.peek();
    if (draft?.id.peek() !== id) return;
    if (taken) this.close();
    // A failed action is on the record under its id, and would only fail again.
    else draft.id.value = newCommandId();
    if (!taken) void draft.refresh();
  }

  /** Once the seat is known, take up what a reload interrupted, and keep the draft from then on. */
  private keepDraft(): () => void {
    const seated = computed(() => this.live.fight.view.value !== undefined);
    let resumed = false;
    return effect(() => {
      if (!seated.value) return;
      if (!resumed) untracked(() => this.resume());
      resumed = true;
      this.shelf.set("draft", this.draft.value?.saved.value);
    });
  }

  private resume(): void {
    const saved = this.shelf.get("draft");
    const answers = saved?.base.decisionId;
    if (saved && (!answers || this.answerable.value.some(({ id }) => id === answers))) {
      this.chosen.value = answers;
      this.draft.value = Draft.from(saved, this.preview);
    }
    this.outbox.resume();
  }
}
