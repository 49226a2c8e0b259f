/** What a tap on the map does. */

import type { Map as GroundMap } from "fraylog-client";
import type { Tap } from "../board/Board";
import { sameCell } from "../board/geometry";
import { messageOf, toast } from "../ui/toasts";
import type { Controller } from "./controller";
import { pickOnMap } from "./onMap";
import { spotAt } from "./spots";
import { moveAmong } from "./values";

/** Act on a tap, which moves nobody if the GM is `ruling`. False if there was nothing to act on. */
export function tapOnMap(
  controller: Controller,
  tap: Tap,
  map: GroundMap,
  ruling = false,
): boolean {
  const [draft, decision] = [controller.draft.peek(), controller.decision.peek()];
  const spot = spotAt(map, tap);
  const figure = spot.onDoor ? undefined : tap.figure;
  const exploring = decision?.optional && !draft && !ruling;
  if (exploring && !figure && !spot.onDoor) {
    walk(controller, decision.owner, tap).catch((error: unknown) => toast(messageOf(error)));
    return true;
  }
  if (controller.busy.peek() && !exploring) return false;
  if (draft && pickOnMap(draft, tap)) return true;
  const own = !figure || figure === decision?.owner;
  // A key cannot aim at a door, so it picks one only where it could not walk through.
  const reach = ruling || (spot.onDoor && !tap.byKey) ? undefined : controller.reach.peek();
  // Whoever taps a figure before each of its moves is not asked which way it should face.
  if (exploring && figure === decision.owner && !controller.isGm.peek()) controller.close();
  else if (!draft && reach && own && !(exploring && figure) && pickOnMap(reach, tap))
    controller.draft.value = reach;
  else pickFigure(controller, figure);
  if (figure ?? controller.draft.peek()) return true;
  const isFree = ruling || !controller.decision.peek();
  if (spot.onDoor || (isFree && controller.mayRule("terrain"))) controller.spot.value = spot;
  return controller.spot.peek() !== undefined;
}

/** Make it the one that goes next, if it can be, or else show its sheet. */
export function pickFigure(controller: Controller, figure?: string): void {
  const now = controller.decision.peek();
  const own = controller.answerable.peek().find(({ owner }) => owner === figure);
  if (own && own !== now && (!now || own.optional || own.seat === now.seat)) controller.choose(own);
  else controller.inspect(controller.draft.peek() ? undefined : figure);
}

let latestWalk: Tap | undefined;

/** Move an exploring figure at once. A tap made during its last move is kept until that is shown. */
async function walk(controller: Controller, figure: string, tap: Tap): Promise<void> {
  latestWalk = tap;
  controller.inspect();
  await controller.idle();
  const decision = controller.answerable.peek().find((each) => each.owner === figure);
  const token = controller.live.fight.view.peek()?.tokens.find(({ id }) => id === figure);
  if (!decision?.optional || !token || sameCell(token.cells[0], tap.cell)) return;
  const move = moveAmong(await controller.offerCache.current(decision));
  const draft = move && controller.draftOf(move);
  const { error } = (await draft?.settled) ?? {};
  if (latestWalk !== tap) return;
  if (error) toast(messageOf(error));
  else if (draft && pickOnMap(draft, tap)) await controller.giveOrOpen(draft);
  else toast(`${token.name} cannot get there in one move. Tap a marked space.`);
}
