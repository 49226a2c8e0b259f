/** Offers as buttons. */

import { RefusalError, type Chance, type Decision, type Offer } from "fraylog-client";
import { ChevronRight, TriangleAlert } from "lucide-preact";
import { useRef } from "preact/hooks";
import { classes } from "../ui/classes";
import { Button, Notice } from "../ui/controls";
import { messageOf } from "../ui/toasts";
import { useLasting } from "../ui/useLasting";
import { useLoad } from "../ui/useLoad";
import type { Controller } from "./controller";
import { OfferGroups, OfferLabel } from "./OfferGroups";
import { percent } from "./Rolls";
import { offerKey } from "./values";

/** Odds are fetched ahead for no more offers than this in one list. */
const MOST_FORETOLD = 12;

export function OfferButtons<T extends { label: string }>({
  offers,
  onPick,
}: {
  offers: T[];
  onPick: (offer: T) => void;
}) {
  return (
    <div class="offers">
      {offers.map((offer, index) => (
        <Button key={index} kind="offer" onClick={() => onPick(offer)}>
          {offer.label}
        </Button>
      ))}
    </div>
  );
}

/** What to draw in the place of a decision's offers. */
export interface DrawnOffers {
  offers: Offer[];
  /** They are another decision's, which only keep the space until its own come. */
  standIn?: boolean;
  /** Their words are hidden. */
  blank?: boolean;
  /** Current offers have been missing for long enough to show it. */
  late: boolean;
}

/** The buttons that were there stay until the new ones come, so that a short wait is not seen. */
export function useDrawnOffers(controller: Controller, decision: Decision): DrawnOffers {
  const own = controller.offers.value;
  const late = useLasting(!controller.offerCache.isCurrent(decision));
  const last = useRef<Offer[]>(undefined);
  last.current = own ?? last.current;
  const sent = controller.live.fight.view.value?.decisions.find((each) => !each.offersOmitted);
  const offers = last.current ?? sent?.offers ?? [];
  return { offers, standIn: !own, blank: !own && (late || !last.current), late };
}

/** A decision's offers, and what is holding them up. */
export function LoadedAnswers({
  controller,
  offers,
  standIn,
  blank,
  late,
}: DrawnOffers & { controller: Controller }) {
  const failure = controller.offerCache.failure.value;
  const failed = failure !== undefined;
  if (!offers.length && !failed) return null;
  return (
    <div class={classes("loaded", { blank, late: late || failed })}>
      <div key={offers[0]?.command?.decisionId} inert={standIn}>
        <Answers controller={controller} offers={offers} foretold={!blank} />
      </div>
      <div role="status">
        {failed ? (
          <Notice>
            <b>Cannot load the choices. Trying again…</b>
            {failure instanceof RefusalError && <p>{messageOf(failure)}</p>}
          </Notice>
        ) : (
          late && <span class="badge">Loading the choices…</span>
        )}
      </div>
    </div>
  );
}

/** Offers, each with its odds if they are `foretold`. */
function Answers({
  controller,
  offers,
  foretold,
}: {
  controller: Controller;
  offers: Offer[];
  foretold: boolean;
}) {
  const isEarly = (offer: Offer, among: Offer[]) =>
    among.filter(({ blanks }) => !blanks.length).indexOf(offer) < MOST_FORETOLD;
  return (
    <OfferGroups
      items={offers}
      offerOf={(offer) => offer}
      draw={(offer, among) => (
        <Answer
          key={offerKey(offer)}
          controller={controller}
          offer={offer}
          foretold={foretold && isEarly(offer, among)}
        />
      )}
    />
  );
}

function Answer({
  controller,
  offer,
  foretold,
}: {
  controller: Controller;
  offer: Offer;
  foretold: boolean;
}) {
  const { command, blanks, label } = offer;
  const ahead = useLoad(
    () => (command && foretold && !blanks.length ? controller.preview(command) : undefined),
    [offer],
  );
  const [preview, old] = [ahead.value, useLasting(!ahead.current)];
  return (
    <Button kind="offer" disabled={controller.busy.value} onClick={() => controller.take(offer)}>
      <span>
        <OfferLabel label={label} />
      </span>
      <Stakes chance={preview?.chance} risky={Boolean(preview?.cautions.length)} old={old} />
      {blanks.length > 0 && <ChevronRight aria-hidden="true" />}
    </Button>
  );
}

/** An offer's odds and warning. They sit on its rim and take no room, so nothing moves as they come. */
export function Stakes({ chance, risky, old }: { chance?: Chance; risky: boolean; old?: boolean }) {
  if (!chance && !risky) return null;
  return (
    <span class={classes("badge chance", { old })} aria-hidden={old}>
      {risky && <TriangleAlert class="caution" aria-hidden="true" />}
      {chance && (
        <>
          <b>{percent(chance)}</b> {chance.goal}
        </>
      )}
    </span>
  );
}
