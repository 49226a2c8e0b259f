/** The time left to decide, and the GM's button to pause it. */

import { command, type View } from "fraylog-client";
import { Pause, Play, Timer } from "lucide-preact";
import { useEffect, useState } from "preact/hooks";
import type { Controller } from "../play/controller";
import { IconButton } from "../ui/controls";
import { timeLeft } from "../ui/durations";

export function Clock({ controller, view }: { controller: Controller; view: View }) {
  const { timeLimitSeconds, deadlineMs, clockPaused: paused, result, exploring } = view;
  if (!timeLimitSeconds || result || exploring) return null;
  const label = paused ? "Restart the clock" : "Pause the clock";
  return (
    <>
      {deadlineMs ? (
        <Countdown deadlineMs={deadlineMs} />
      ) : (
        <span class="countdown small" role="timer">
          <Timer aria-hidden="true" /> {paused ? "Paused" : "Not joined yet"}
        </span>
      )}
      {controller.isGm.value && (
        <IconButton
          icon={paused ? Play : Pause}
          label={label}
          onClick={() => controller.outbox.send(label, [command("clock", { paused: !paused })])}
        />
      )}
    </>
  );
}

function Countdown({ deadlineMs }: { deadlineMs: number }) {
  const [, tick] = useState(0);
  useEffect(() => {
    const timer = setInterval(() => tick(Date.now()), 1000);
    return () => clearInterval(timer);
  }, []);
  const until = new Date(deadlineMs).toLocaleString([], { dateStyle: "full", timeStyle: "short" });
  return (
    <span class="countdown" role="timer" title={`Until ${until}`}>
      <Timer aria-hidden="true" />
      {timeLeft(Math.max(0, Math.ceil((deadlineMs - Date.now()) / 1000)))}
    </span>
  );
}
