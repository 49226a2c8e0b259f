/** Who sits where, their links, the map's key, and the fight as a file. */

import { command, ExportFormat, Role, type Invite, type Seat } from "fraylog-client";
import { Download, Link, RefreshCw, Smartphone } from "lucide-preact";
import { useState } from "preact/hooks";
import { Swatch } from "../board/Ground";
import type { Controller } from "../play/controller";
import { OfferButtons } from "../play/Offers";
import { Button, Dialog } from "../ui/controls";
import { download } from "../ui/files";
import { Invites, LinkBox, LocalWarning, seatTitle } from "../ui/Links";
import { listed } from "../ui/lists";
import { toast } from "../ui/toasts";
import { nameIn } from "./fight";
import type { Scene } from "./scene";

/** These have controls of their own, on a log line or a seat. */
const OFFERED_ELSEWHERE = ["note", "rewind", "take-back", "seat"];

const FILES = [
  { label: "Replay page", format: ExportFormat.HTML, extension: "html" },
  { label: "Transcript", format: ExportFormat.MARKDOWN, extension: "md" },
  { label: "Archive", format: ExportFormat.FRAY, extension: "fray" },
  { label: "JSON lines", format: ExportFormat.JSONL, extension: "jsonl" },
];

export function TablePanel({ controller, info, map, view }: Scene) {
  const terrain = map.terrain.filter(({ cells, edges }) => cells.length + edges.length > 0);
  return (
    <section class="panel stack" aria-label="Table">
      {info.about && <p>{info.about}</p>}
      {terrain.length > 0 && (
        <ul class="row legend" aria-label="The map's key">
          {terrain.map(({ key, label, look }) => (
            <li key={key}>
              <Swatch look={look} /> {label}
            </li>
          ))}
        </ul>
      )}
      <h3>Seats</h3>
      {view.seats.map((seat) => (
        <div key={seat.name} class="seat-row" role="group" aria-label={`Seat ${seat.name}`}>
          <p>
            <strong>{seatTitle(seat.name)}</strong>{" "}
            <span class="faint">
              {[
                controller && seat.name === info.seat && "you",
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
      {controller && (
        <>
          <OfferButtons
            offers={info.offers.filter(
              (offer) => !OFFERED_ELSEWHERE.includes(offer.command?.kind ?? ""),
            )}
            onPick={(offer) => controller.open(offer)}
          />
          <OwnLink link={controller.live.link} />
          <h3>Keep or share this fight</h3>
          <div class="offers">
            {FILES.map(({ label, format, extension }) => (
              <Button
                key={label}
                icon={Download}
                onClick={async () =>
                  download(await controller.live.table.export(format), info.title, extension)
                }
              >
                {label}
              </Button>
            ))}
          </div>
        </>
      )}
    </section>
  );
}

function SeatControls({ controller, seat }: { controller: Controller; seat: Seat }) {
  const { table } = controller.live;
  const [invite, setInvite] = useState<Invite>();
  const change = (args: Record<string, boolean>) =>
    table.submit(command("seat", { seat: seat.name, ...args }));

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
      {invite && (
        <Dialog title={`Invite to ${seatTitle(seat.name)}`} onClose={() => setInvite(undefined)}>
          <Invites invites={[invite]} />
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

function OwnLink({ link }: { link: string }) {
  const [open, setOpen] = useState(false);
  return (
    <>
      <Button icon={Smartphone} onClick={() => setOpen(true)}>
        Take my seat on another device
      </Button>
      {open && (
        <Dialog title="Your own link" onClose={() => setOpen(false)}>
          <p>Keep it to yourself: whoever has it can act as you.</p>
          <LinkBox link={link} label="Your link" />
          <LocalWarning link={link} />
        </Dialog>
      )}
    </>
  );
}
