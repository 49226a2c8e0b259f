/** The ways on from a fight: a rest, more exploring, the next chapter, or saving the party. */

import { signal } from "@preact/signals";
import { Role } from "fraylog-client";
import { BookPlus, Footprints, HeartPulse, Save, Swords } from "lucide-preact";
import { useEffect } from "preact/hooks";
import type { Controller } from "../play/controller";
import type { Scene } from "../table/scene";
import { Button } from "../ui/controls";
import { NextFight } from "./NextFight";
import { SaveParty } from "./SaveParty";

type Seated = Scene & { controller: Controller };

/** It is not the buttons' own, since they come and go with the fight while a dialog is open. */
const dialog = signal<typeof NextFight>();

export function OnwardDialog(scene: Seated) {
  const close = () => void (dialog.value = undefined);
  useEffect(() => close, []);
  return dialog.value ? <dialog.value {...scene} onClose={close} /> : null;
}

/** With `rulings`, it also has the GM's that are wanted between fights. */
export function Onward({ controller, info, view, rulings }: Seated & { rulings?: boolean }) {
  const isGm = controller.isGm.value;
  const shortcuts = [
    { kind: "heal", icon: HeartPulse, wanted: true },
    { kind: "explore", icon: Footprints, wanted: !view.exploring },
    { kind: "begin-fight", icon: Swords, wanted: view.exploring },
  ].flatMap(({ kind, icon, wanted }) => {
    const offer = info.rulings.find(({ command }) => command?.kind === kind);
    return offer && wanted && rulings && isGm ? [{ offer, icon }] : [];
  });
  if (!isGm && info.role !== Role.PLAYER) return null;
  return (
    <div class="offers" role="group" aria-label="Going on">
      {info.offers.some(({ command }) => command?.kind === "next-fight") && (
        <Button
          kind={view.result ? "primary" : ""}
          icon={BookPlus}
          onClick={() => (dialog.value = NextFight)}
        >
          Next fight
        </Button>
      )}
      {shortcuts.map(({ offer, icon }) => (
        <Button key={offer.label} icon={icon} onClick={() => controller.open(offer)}>
          {offer.label}
        </Button>
      ))}
      <Button icon={Save} onClick={() => (dialog.value = SaveParty)}>
        Save the party
      </Button>
    </div>
  );
}
