/** The page without a link: the tables that this browser knows, and a place to paste one. */

import { Crown } from "lucide-preact";
import { hostKey } from "../memory";
import { Lobby } from "../ui/Brand";
import { Notice } from "../ui/controls";
import { PasteLink } from "./PasteLink";
import { Visits } from "./Visits";

export function StartScreen({ locked, at }: { locked?: boolean; at?: string }) {
  return (
    <Lobby narrow>
      <section class="card stack">
        <h2>Take your seat</h2>
        {locked && (
          <Notice>
            This link leads to a table where this browser has no seat yet. Open your invite link
            here once, and such links will take you to your seat.
          </Notice>
        )}
        <PasteLink label="Paste the invite link that your GM sent you" at={at} />
      </section>
      <Visits />
      {hostKey() ? (
        <a class="button" href="#host">
          <Crown aria-hidden="true" /> Start a fight
        </a>
      ) : (
        <p class="faint">
          To start a fight of your own, open the host link that the server printed.
        </p>
      )}
    </Lobby>
  );
}
