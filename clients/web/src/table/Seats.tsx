/** Who sits where, and the GM's controls for each seat. */

import { command, Role, type Invite, type Seat } from "fraylog-client";
import { Link, RefreshCw } from "lucide-preact";
import { useState } from "preact/hooks";
import { AlertSwitch } from "../play/AlertSwitch";
import type { Controller } from "../play/controller";
import { Button, Dialog } from "../ui/controls";
import { Invites, seatTitle } from "../ui/Links";
import { listed } from "../ui/lists";
import { toast } from "../ui/toasts";
import { nameIn } from "./fight";
import type { Scene } from "./scene";

export function Seats({ controller, info, view }: Scene) {
  const own = controller && info.role !== Role.VIEWER ? info.seat : undefined;
  return (
    <>
      <h3>Seats</h3>
      {view.seats.map((seat) => (
        <div
          key={seat.name}
          class="seat-row"
          role="group"
          aria-label={`Seat ${seat.label || seat.name}`}
        >
          <p>
            <strong>{seatTitle(seat.label || seat.name)}</strong>{" "}
            <span class="faint">
              {[
                seat.name === own && "you",
                seat.bot && "played by the bot",
                seat.handDice && "rolls real dice",
                listed(seat.figures.map((id) => nameIn(view, id))),
              ]
                .filter(Boolean)
                .join(" · ")}
            </span>
          </p>
          {controller?.isGm.value && <SeatControls controller={controller} seat={seat} />}
        </div>
      ))}
      {controller && [Role.GM, Role.PLAYER].includes(info.role) && <AlertSwitch />}
    </>
  );
}

function SeatControls({ controller, seat }: { controller: Controller; seat: Seat }) {
  const { table } = controller.live;
  const [invite, setInvite] = useState<Invite>();
  const title = seatTitle(seat.label || seat.name);
  const change = (args: Record<string, boolean>) =>
    controller.outbox.send(`Change seat ${title}`, [command("seat", { seat: seat.name, ...args })]);
  const open = (label: string, kind: string) =>
    controller.open({ label, command: command(kind, { seat: seat.name }) });

  async function replace() {
    const fresh = await table.createInvite(seat.name, { replace: true });
    setInvite(fresh);
    // The GM's own link has just stopped working.
    if (seat.role === Role.GM) location.hash = new URL(fresh.link).hash;
    toast("The seat's older links no longer work.");
  }

  return (
    <div class="row">
      <Button
        kind="chip"
        icon={Link}
        onClick={async () => setInvite(await table.createInvite(seat.name))}
      >
        Invite
      </Button>
      {seat.role !== Role.SPECTATOR && (
        <>
          <Button kind="chip" pressed={seat.bot} onClick={() => change({ bot: !seat.bot })}>
            Bot plays
          </Button>
          <Button
            kind="chip"
            pressed={seat.handDice}
            onClick={() => change({ hand_dice: !seat.handDice })}
          >
            Real dice
          </Button>
        </>
      )}
      {seat.role === Role.PLAYER && (
        <>
          <Button kind="chip" onClick={() => open(`Rename seat ${title}`, "rename-seat")}>
            Rename
          </Button>
          <Button
            kind="chip"
            onClick={() =>
              open(`Remove seat ${title}: its links stop, and you get its figures`, "remove-seat")
            }
          >
            Remove
          </Button>
        </>
      )}
      {invite && (
        <Dialog title={`Invite to ${title}`} onClose={() => setInvite(undefined)}>
          <Invites invites={[{ ...invite, seat: seat.label || seat.name }]} />
          <p class="faint">
            Whoever has a link has the seat. If one has gone astray, replace them all.
          </p>
          <Button icon={RefreshCw} onClick={replace}>
            Replace this seat's links
          </Button>
        </Dialog>
      )}
    </div>
  );
}
