/** Offers as buttons. */

import type { Offer } from "fraylog-client";
import { ChevronRight, TriangleAlert } from "lucide-preact";
import { Button } from "../ui/controls";
import { grouped } from "../ui/lists";
import { useLoad } from "../ui/useLoad";
import type { Controller } from "./controller";
import { percent } from "./Rolls";

/** A group with more offers than this folds into one row. */
const MOST_UNFOLDED = 3;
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

/** A decision's offers, each with its odds. */
export function Answers({ controller, offers }: { controller: Controller; offers: Offer[] }) {
  const groups = [...grouped(offers, ({ group }) => group)];
  const folds = ([name, members]: [string, Offer[]]) =>
    name && groups.length > 1 && members.length > MOST_UNFOLDED;
  const buttons = (members: Offer[]) =>
    members.map((offer, index) => (
      <Answer key={index} controller={controller} offer={offer} foretold={index < MOST_FORETOLD} />
    ));
  return (
    <div class="answers">
      {buttons(groups.filter((group) => !folds(group)).flatMap(([, members]) => members))}
      {groups.filter(folds).map(([name, members]) => (
        <details key={name}>
          <summary class="button offer">
            <span>{name}</span> <span class="badge">{members.length} ways</span>
          </summary>
          <div class="answers">{buttons(members)}</div>
        </details>
      ))}
    </div>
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
  const preview = ahead.current ? ahead.value : undefined;
  return (
    <Button kind="offer" disabled={controller.busy.value} onClick={() => controller.take(offer)}>
      <span>{label}</span>
      {Boolean(preview?.cautions.length) && <TriangleAlert class="caution" aria-hidden="true" />}
      {preview?.chance && (
        <span class="badge chance">
          <b>{percent(preview.chance)}</b> {preview.chance.goal}
        </span>
      )}
      {blanks.length > 0 && <ChevronRight aria-hidden="true" />}
    </Button>
  );
}
