/** A tapped figure's sheet, under all that the deciding figure can do to it this turn. */

import type { TargetedOffer, Token, View } from "fraylog-client";
import { X } from "lucide-preact";
import { useEffect, useRef } from "preact/hooks";
import { sameCell } from "../board/geometry";
import { nameIn } from "../table/fight";
import { HideOrShow, Nameplate, Sheet } from "../table/Sheets";
import { Button, IconButton, Problem } from "../ui/controls";
import { useLasting } from "../ui/useLasting";
import { useLoad } from "../ui/useLoad";
import type { Controller } from "./controller";
import { OfferGroups, OfferLabel } from "./OfferGroups";
import { Stakes } from "./Offers";
import { PlansAgainst } from "./Planning";
import { pickFigure } from "./taps";

export function Inspected({
  controller,
  view,
  token,
}: {
  controller: Controller;
  view: View;
  token: Token;
}) {
  const decision = controller.decision.value;
  const aims =
    decision && !decision.interrupts && !decision.optional && decision.owner !== token.id;
  const { value, error, current } = useLoad(
    () => (aims ? controller.live.table.offersAgainst(decision.id, token.id) : []),
    [aims, decision?.id, token.id, view],
  );
  const offers = current ? value : undefined;
  // Plans go under the offers, so they wait for the first of those, and then stay.
  const answered = useRef<string>(undefined);
  if (current) answered.current = token.id;
  const late = useLasting(!current);
  useEffect(() => controller.consider(offers?.[0]?.offer), [offers]);
  const sharing = view.tokens.filter(
    ({ id, cells }) => id !== token.id && cells.some((cell) => sameCell(cell, token.cells[0])),
  );
  return (
    <div class="stack" tabindex={0}>
      <header>
        <Nameplate view={view} token={token} />
        <IconButton icon={X} label="Close the sheet" onClick={() => controller.close()} />
      </header>
      {late && <p role="status">Loading the choices…</p>}
      {current && <Problem error={error} />}
      {aims && offers?.length === 0 && (
        <p class="faint">
          {nameIn(view, decision.owner)} can do nothing to {token.name} just now.
        </p>
      )}
      {offers && offers.length > 0 && (
        <OfferGroups
          key={token.id}
          items={offers}
          offerOf={(each) => each.followUp ?? each.offer}
          draw={(each) => (
            <Against key={offers.indexOf(each)} controller={controller} targeted={each} />
          )}
        />
      )}
      {current && sharing.length > 0 && (
        <div class="row" role="group" aria-label="In the same space">
          <span class="faint">Also here:</span>
          {sharing.map(({ id, name }) => (
            <Button key={id} kind="chip" onClick={() => pickFigure(controller, id)}>
              {name}
            </Button>
          ))}
        </div>
      )}
      {answered.current === token.id && (
        <PlansAgainst {...{ controller, view }} target={token.id} />
      )}
      {(current || late) && <HideOrShow controller={controller} token={token} />}
      {(current || late) && <Sheet view={view} token={token} />}
    </div>
  );
}

function Against({ controller, targeted }: { controller: Controller; targeted: TargetedOffer }) {
  const { offer, followUp, chance, cautions } = targeted;
  if (!offer) return null;
  const then = followUp?.command && { label: followUp.label, command: followUp.command };
  return (
    <Button
      kind="offer"
      disabled={controller.busy.value}
      onClick={() => controller.take(offer, then)}
      onApproach={() => controller.consider(offer)}
    >
      <span>
        <OfferLabel label={(then ?? offer).label} /> {then && <small>{offer.label} first</small>}
      </span>
      <Stakes chance={chance} risky={cautions.length > 0} />
    </Button>
  );
}
