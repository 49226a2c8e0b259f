/** Who is being waited for, always. */

import type { Decision, View } from "fraylog-client";
import { BellRing, Eye, Footprints, History, Hourglass, Trophy, WifiOff, X } from "lucide-preact";
import { turningPoint } from "../play/Herald";
import { Sending } from "../play/Sending";
import { Button, IconButton } from "../ui/controls";
import { grouped, listed } from "../ui/lists";
import { Clock } from "./Clock";
import { nameIn, seatLabel, verdict } from "./fight";
import type { Log } from "./log";
import type { Scene } from "./scene";

const LONGEST_RECORD_NAME = 20;

/** "Ada and Bram (red); Cato (the bot)". */
function awaited(view: View, decisions: Decision[], ownSeat?: string): string {
  const bots = new Set(["bot", ...view.seats.filter(({ bot }) => bot).map(({ name }) => name)]);
  return [...grouped(decisions, ({ seat }) => seat)]
    .map(([seat, own]) => {
      const names = listed(own.map(({ owner }) => nameIn(view, owner)));
      if (seat === ownSeat || own.every(({ owner }) => owner === "gm")) return names;
      return `${names} (${bots.has(seat) ? "the bot" : seat === "gm" ? "the GM" : seatLabel(view, seat)})`;
    })
    .join("; ");
}

function standing(view: View, mine: Decision[], ownSeat?: string): string {
  if (view.result) return verdict(view);
  const others = awaited(
    view,
    view.decisions.filter((each) => !each.optional && !mine.includes(each)),
    ownSeat,
  );
  if (!mine.length) return `Waiting for ${others || "someone unseen"}`;
  const lead = mine.some(({ interrupts }) => interrupts) ? "Your call" : "Your turn";
  return `${lead}: ${awaited(view, mine, ownSeat)}${others && `. Also waiting for ${others}`}`;
}

/** The win stays on show for as long as the exploring that it led to. */
function exploring(log: Log, seq: number): string {
  for (let at = seq; log.entries[at]; at--) {
    const line = turningPoint(log.entries[at]);
    if (line?.kind === "won" && !log.isAbandoned(at)) return `${line.text} Exploring again`;
    if (line && !log.isAbandoned(at)) break;
  }
  return "Exploring: there are no turns";
}

export function Banner({
  fight,
  controller,
  info,
  view,
  shown,
  loading,
  asSide,
  onNow,
  onOwnView,
}: Scene & { shown: View; loading: boolean; onNow: () => void; onOwnView: () => void }) {
  const told = controller ? view : shown;
  const [moment, missing] = [fight.moment.value, fight.missing.value];
  const mine = controller?.awaited.value ?? [];
  const seq = (controller ? undefined : moment) ?? fight.log.shown.value;
  const free = told.exploring && told.decisions.every(({ optional }) => optional);
  const [Icon, kind] = told.result
    ? [Trophy, "over"]
    : free
      ? [Footprints, "exploring"]
      : mine.length
        ? [BellRing, "mine"]
        : [Hourglass, ""];
  return (
    <div class="banners">
      <p class={`banner ${kind}`} role="status" aria-label="Waiting for">
        <Icon aria-hidden="true" />
        <span>
          {free ? exploring(fight.log, seq) : standing(told, mine, controller && info.seat)}
        </span>
        {controller && <Clock controller={controller} view={view} />}
      </p>
      {!fight.connected.value && (
        <p class="banner offline" role="alert">
          <WifiOff aria-hidden="true" />
          <span>Connection lost. Reconnecting…</span>
        </p>
      )}
      {controller && <Sending outbox={controller.outbox} />}
      {missing !== undefined && (
        <p class="banner looking" role="alert">
          <History aria-hidden="true" />
          <span>
            There is no record {missing.slice(0, LONGEST_RECORD_NAME)}: the last is{" "}
            {fight.log.shown.value}.
          </span>
          <IconButton icon={X} label="Dismiss" onClick={() => (fight.missing.value = undefined)} />
        </p>
      )}
      {asSide !== undefined && (
        <p class="banner looking">
          <Eye aria-hidden="true" />
          <span>
            Seeing as {asSide}, at record {moment ?? fight.log.shown.value}
          </span>
          <Button kind="chip" onClick={onOwnView}>
            Back to my view
          </Button>
        </p>
      )}
      {controller && moment !== undefined && (
        <p class="banner looking">
          <History aria-hidden="true" />
          <span>
            {loading ? "Fetching" : "Looking at"} record {moment}
            {fight.log.isAbandoned(moment) && ", abandoned"}
          </span>
          <Button kind="chip" onClick={onNow}>
            Back to now
          </Button>
        </p>
      )}
    </div>
  );
}
