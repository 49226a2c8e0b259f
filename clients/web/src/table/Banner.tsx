/** Who is being waited for, always. */

import type { View } from "fraylog-client";
import { BellRing, History, Hourglass, Timer, Trophy, WifiOff } from "lucide-preact";
import { useEffect, useState } from "preact/hooks";
import { Button } from "../ui/controls";
import { grouped, listed } from "../ui/lists";
import { nameIn } from "./fight";
import type { Scene } from "./scene";

export const verdict = ({ result }: View): string =>
  result?.winner === undefined ? "The fight is a draw" : `The ${result.winner} side wins`;

/** "Ada and Bram (red); Cato (the bot)". */
function awaited(view: View, ownSeat?: string): string {
  const bots = new Set(["bot", ...view.seats.filter(({ bot }) => bot).map(({ name }) => name)]);
  return [...grouped(view.decisions, ({ seat }) => seat)]
    .map(([seat, decisions]) => {
      const names = listed(decisions.map(({ owner }) => nameIn(view, owner)));
      if (seat === ownSeat || decisions.every(({ owner }) => owner === "gm")) return names;
      return `${names} (${bots.has(seat) ? "the bot" : seat === "gm" ? "the GM" : seat})`;
    })
    .join("; ");
}

export function Banner({
  fight,
  controller,
  info,
  view,
  shown,
  onNow,
}: Scene & { shown: View; onNow: () => void }) {
  const told = controller ? view : shown;
  const moment = fight.moment.value;
  const mine = Boolean(controller?.mine.value.length);
  const asked = told.decisions.some(({ interrupts }) => interrupts);
  const lead = mine ? (asked ? "Your call:" : "Your turn:") : "Waiting for";
  const Icon = told.result ? Trophy : mine ? BellRing : Hourglass;
  return (
    <div class="banners">
      <p
        class={`banner ${told.result ? "over" : mine ? "mine" : ""}`}
        role="status"
        aria-label="Waiting for"
      >
        <Icon aria-hidden="true" />
        <span>
          {told.result ? verdict(told) : `${lead} ${awaited(told, controller && info.seat)}`}
        </span>
        {controller && view.deadlineMs > 0 && <Countdown deadlineMs={view.deadlineMs} />}
      </p>
      {!fight.connected.value && (
        <p class="banner offline" role="alert">
          <WifiOff aria-hidden="true" />
          <span>Connection lost. Reconnecting…</span>
        </p>
      )}
      {controller && moment !== undefined && (
        <p class="banner looking">
          <History aria-hidden="true" />
          <span>
            Looking at record {moment}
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

function Countdown({ deadlineMs }: { deadlineMs: number }) {
  const [, tick] = useState(0);
  useEffect(() => {
    const timer = setInterval(() => tick(Date.now()), 1000);
    return () => clearInterval(timer);
  }, []);
  const seconds = Math.max(0, Math.ceil((deadlineMs - Date.now()) / 1000));
  return (
    <span class="countdown" role="timer">
      <Timer aria-hidden="true" />
      {Math.floor(seconds / 60)}:{String(seconds % 60).padStart(2, "0")}
    </span>
  );
}
