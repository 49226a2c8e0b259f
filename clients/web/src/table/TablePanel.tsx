/** Who sits where, their links, the map's key, and the fight as a file. */

import { command, Role, type View } from "fraylog-client";
import { Smartphone } from "lucide-preact";
import { useState } from "preact/hooks";
import { doorTitle } from "../board/Doors";
import { Swatch } from "../board/Ground";
import { Onward } from "../chapters/Onward";
import { visitTo } from "../memory";
import { OfferButtons } from "../play/Offers";
import { SeatLinks } from "../start/Visits";
import { Button, Dialog, Switch } from "../ui/controls";
import { LinkBox, LocalWarning } from "../ui/Links";
import { Exports } from "./Exports";
import { HouseRules } from "./HouseRules";
import type { Scene } from "./scene";
import { Seats } from "./Seats";
import { Secrets } from "./Secrets";
import { ViewingLink } from "./ViewingLink";

/** These have controls of their own, on a log line, a seat, the banner or a dialog. */
const OFFERED_ELSEWHERE = [
  "note",
  "rewind",
  "take-back",
  "seat",
  "rename-seat",
  "remove-seat",
  "clock",
  "sharing",
  "reveal",
  "next-fight",
];

/** `shown` is the board on show, whose chapter it describes. */
export function TablePanel({ shown, ...scene }: Scene & { shown: View }) {
  const { fight, controller, info, view } = scene;
  const otherSeats = visitTo(info.tableId)?.seats.filter(
    ({ link }) => link !== controller?.live.link,
  );
  const map = shown.map ?? scene.map;
  const terrain = map.terrain.filter(({ cells, edges }) => cells.length + edges.length > 0);
  const doors = new Map(map.doors.map((door) => [doorTitle(door), door]));
  const { about } = shown.chapter ?? info;
  return (
    <section class="panel stack" aria-label="Table">
      {about && <p>{about}</p>}
      {controller && <Onward {...scene} controller={controller} />}
      {terrain.length + doors.size > 0 && (
        <ul class="row legend" aria-label="The map's key">
          {terrain.map(({ key, label, look }) => (
            <li key={key}>
              <Swatch look={look} /> {label}
            </li>
          ))}
          {[...doors].map(([title, door]) => (
            <li key={title}>
              <Swatch look="door" door={door} /> {title}
            </li>
          ))}
        </ul>
      )}
      <HouseRules fight={fight} />
      {controller && <Secrets {...scene} controller={controller} />}
      <Seats {...scene} />
      {controller && (
        <>
          <OfferButtons
            offers={info.offers.filter(
              (offer) => !OFFERED_ELSEWHERE.includes(offer.command?.kind ?? ""),
            )}
            onPick={(offer) => controller.open(offer)}
          />
          {info.role !== Role.VIEWER && <OwnLink link={controller.live.link} />}
          <SeatLinks seats={otherSeats ?? []} />
          <h3>Keep or share this fight</h3>
          <ViewingLink {...scene} controller={controller} />
          {controller.isGm.value && (
            <Switch
              on={!view.sharingForbidden}
              onChange={(allowed) =>
                controller.outbox.send("Viewing links", [command("sharing", { allowed })])
              }
            >
              Every seat may hand out a link that only reads. Turning this off stops those given
              out.
            </Switch>
          )}
          <Exports {...scene} controller={controller} />
        </>
      )}
    </section>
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
