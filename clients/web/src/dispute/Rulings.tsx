/** The GM's powers. */

import { Onward } from "../chapters/Onward";
import type { Controller } from "../play/controller";
import { OfferButtons } from "../play/Offers";
import type { Scene } from "../table/scene";

export function Rulings(scene: Scene & { controller: Controller }) {
  const { controller, info, view } = scene;
  const paused = view.decisions.some(({ interrupts }) => interrupts);
  const pointless = [!paused && "cancel", view.exploring ? "explore" : "begin-fight"];
  const offers = info.rulings.filter(({ command }) => !pointless.includes(command?.kind ?? ""));
  return (
    <section class="panel stack" aria-label="Rulings">
      <Onward {...scene} />
      <p class="faint">
        {paused
          ? "A ruling now cancels the action that is waiting."
          : "A ruling goes on the record with your reason."}{" "}
        {view.result && "If two sides can then fight, the fight goes on. "}
        To rewind, open a line of the log.
        {controller.mayRule("terrain") && " While this is open, tap the map to change it."}
      </p>
      <OfferButtons offers={offers} onPick={(offer) => controller.open(offer)} />
    </section>
  );
}
