import { trackTurns } from "./alerts";
import type { Controller } from "./controller";
import { trackDrafts } from "./trackDrafts";

/** Keep all that a seat has in hand true to the table, until the returned function is called. */
export function track(controller: Controller): () => void {
  const stops = [controller.track(), trackDrafts(controller), trackTurns(controller)];
  return () => stops.forEach((stop) => stop());
}
