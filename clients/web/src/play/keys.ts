/** The keys that work anywhere at the table. An open form has keys of its own. */

import type { Token, View } from "fraylog-client";
import type { RefObject } from "preact";
import { distance, geometryOf } from "../board/geometry";
import type { Scene } from "../table/scene";
import { isTyping, pressNumbered, useKeys } from "../ui/useKeys";

const OFFERS = ".actions .answers:not([inert] *) :is(button, summary)";
const HAS_ARROWS = ".map, input, .panel, .panel *";

const after = <T>(items: T[], item?: T): T | undefined =>
  items[(items.indexOf(item as T) + 1) % items.length];

/** `onPlay` brings the present and the actions into view. */
export function useTableKeys(
  frame: RefObject<HTMLElement | null>,
  scene: Scene,
  onPlay: () => void,
): void {
  const { fight, controller, view } = scene;
  useKeys(frame, (event) => {
    if (isTyping(event)) return false;
    const map = frame.current?.querySelector<SVGElement>(".map");
    if (event.key.startsWith("Arrow") && !(event.target as Element).matches(HAS_ARROWS)) {
      map?.focus();
      return !map?.dispatchEvent(
        new KeyboardEvent("keydown", { key: event.key, cancelable: true }),
      );
    }
    if (!controller || controller.draft.peek()) return false;
    const [decision, key] = [controller.decision.peek(), event.key.toLowerCase()];
    if (key === "escape") {
      controller.close();
      if (fight.moment.peek() !== undefined) onPlay();
    } else if (!decision || fight.moment.peek() !== undefined) return false;
    else if (key === "t")
      controller.inspect(after(enemies(scene, view, decision.owner), controller.inspected.peek()));
    else if (key === "n") controller.choose(after(controller.mine.peek(), decision) ?? decision);
    else if (key === "h") frame.current?.querySelector<HTMLElement>(".hint-button")?.click();
    else return pressNumbered(event, frame.current, OFFERS);
    return true;
  });
}

/** Of those still in the fight, the nearest first. */
function enemies({ map }: Scene, view: View, figure: string): string[] {
  const { tokens } = view;
  const [own, geometry] = [tokens.find(({ id }) => id === figure), geometryOf(view.map ?? map)];
  const spot = (token?: Token) => geometry.center(token?.cells[0] ?? { x: 0, y: 0 });
  return tokens
    .filter(({ side, out }) => side !== own?.side && !out)
    .sort((a, b) => distance(spot(a), spot(own)) - distance(spot(b), spot(own)))
    .map(({ id }) => id);
}
