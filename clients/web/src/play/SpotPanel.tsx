/** A tapped door or piece of ground: what the deciding figure, and the GM, can do there. */

import { command, toValue, type Door } from "fraylog-client";
import { X } from "lucide-preact";
import { doorTitle } from "../board/Doors";
import { keyOf, type Point } from "../board/geometry";
import type { Scene } from "../table/scene";
import { Button, Field, IconButton } from "../ui/controls";
import type { Controller } from "./controller";
import { OfferButtons } from "./Offers";
import { beyond, cellRulings, doorAt, edgeRulings, worksDoor } from "./spots";
import type { Labelled, MapSpot } from "./spots";
import { cellsOf } from "./values";

type Props = Scene & { controller: Controller; spot: MapSpot };

const named = (cell: Point) => keyOf(cell).replace(",", ", ");

export function SpotPanel(props: Props) {
  const { controller, info, view, spot } = props;
  const map = view.map ?? props.map;
  const door = spot.onDoor ? doorAt(map, spot) : undefined;
  const rulings = (label: string, all: Labelled[]) => {
    const offers = all.filter((each) => controller.mayRule(each.command?.kind ?? ""));
    const picks = { to: toValue({ x: spot.cell.x, y: spot.cell.y }) };
    return (
      offers.length > 0 && (
        <Field label={label}>
          <OfferButtons offers={offers} onPick={(offer) => controller.open(offer, { picks })} />
        </Field>
      )
    );
  };
  const onTheEdge = edgeRulings(map, spot, info.hide.length > 0);
  const edge = doorAt(map, spot) ? "The door" : "The edge";
  return (
    <div class="stack" tabindex={0}>
      <header>
        <h2>{door ? doorTitle(door) : `The map at ${named(spot.cell)}`}</h2>
        <IconButton icon={X} label="Close" onClick={() => controller.close()} />
      </header>
      {door && <Working {...props} door={door} />}
      {spot.across &&
        rulings(door ? "By your ruling" : `${edge} toward ${named(spot.across)}`, onTheEdge)}
      {!door && rulings("This space", cellRulings(map, spot))}
    </div>
  );
}

/** Opening or shutting it with the deciding figure: now, or once that has ended its move beside it. */
function Working({ controller, view, spot, door }: Props & { door: Door }) {
  const decision = controller.decision.value;
  const token = view.tokens.find(({ id }) => id === decision?.owner);
  const [kind, verb] = door.open ? ["shut", "Shut"] : ["open", "Open"];
  const label = `${verb} the door`;
  const say = (text: string) => (controller.isGm.value ? null : <p class="faint">{text}</p>);
  if (door.locked || door.secret) return say("It is locked, and only the GM can change that.");
  if (!token) return say(`On its turn, a figure on either side of it can ${kind} it as an action.`);

  const to = beyond(spot, token.cells);
  const offer = controller.offers.value?.find((each) => worksDoor(each, kind, to));
  const button = (onClick: () => unknown, first?: string) => (
    <div class="answers">
      <Button kind="offer" disabled={controller.busy.value} onClick={onClick}>
        <span>
          {label} <small>{first ? `${token.name} ${first} first` : token.name}</small>
        </span>
      </Button>
    </div>
  );
  if (offer) return button(() => controller.take(offer));

  const then = ({ x, y }: Point) => ({ label, command: command(kind, { to: { x, y } }) });
  const reach = controller.reach.value;
  const { blank } = reach?.state.value?.steps[0] ?? {};
  if (reach && to && decision?.defaultCommand && !decision.optional) {
    const staying = { label: "Stay put", command: decision.defaultCommand };
    return button(() => controller.take(staying, then(to)), "stays put");
  }
  const [way] = (blank?.options ?? [])
    .map(({ value }) => ({ value, path: cellsOf(value) }))
    .filter(({ path }) => beyond(spot, path.slice(-1)))
    .sort((a, b) => a.path.length - b.path.length);
  const far = way && beyond(spot, way.path.slice(-1));
  if (!reach || !blank || !way?.value || !far) {
    if (view.exploring) return say(`${token.name} must be beside it to ${kind} it.`);
    return say(`${token.name} cannot ${kind} it just now. That takes an action, from beside it.`);
  }
  const options = { picks: { [blank.name]: way.value }, followUp: then(far) };
  const move = { label: reach.label, command: reach.base };
  const go = () =>
    decision?.optional
      ? controller.giveOrOpen(controller.draftOf(move, options))
      : controller.open(move, options);
  return button(go, "moves there");
}
