/** The GM brings in another scenario, on the same log and links. */

import { Host, newCommandId, parseInvite, Role } from "fraylog-client";
import type { Invite, RuleSet, Seat, View } from "fraylog-client";
import { DoorOpen } from "lucide-preact";
import { useMemo, useState } from "preact/hooks";
import { DropZone } from "../host/fileInputs";
import { sidesOf } from "../host/plan/figures";
import { folded, knownName } from "../host/plan/keys";
import type { Figure } from "../host/plan/plan";
import type { Controller } from "../play/controller";
import type { Scene } from "../table/scene";
import { Button, Dialog, Field, Picker, Problem, Switch } from "../ui/controls";
import { Invites, seatTitle } from "../ui/Links";
import { capitalized, grouped, listed } from "../ui/lists";
import { useLoad } from "../ui/useLoad";
import { FigureTicks } from "./FigureTicks";
import { fromFiles, lacking, sideToReplace, sourceToSend, type NextScenario } from "./nextScenario";
import { ChosenScenario, ScenarioList } from "./ScenarioChoice";

type Props = Scene & { controller: Controller; onClose: () => void };

export function NextFight(props: Props) {
  const { controller, info, onClose } = props;
  const { table, link } = controller.live;
  const [invites, setInvites] = useState<Invite[]>();
  const { value, error } = useLoad(
    () =>
      Promise.all([
        new Host(parseInvite(link).web).ruleSets(),
        // A party that cannot be written as a file can still be ticked by hand.
        table.party().catch(() => ({ ids: [] })),
      ]),
    [table],
  );
  const ruleSet = value?.[0].find(({ name }) => name === info.rules);

  async function welcome(seats: string[]) {
    if (seats.length) setInvites(await Promise.all(seats.map((seat) => table.createInvite(seat))));
    else onClose();
  }

  return (
    <Dialog title={invites ? "Links for the new seats" : "Next fight"} onClose={onClose}>
      <Problem error={error} />
      {invites ? (
        <>
          <p>Everyone else keeps the link that they have.</p>
          <Invites invites={invites} />
        </>
      ) : value && ruleSet ? (
        <Preparing {...props} ruleSet={ruleSet} party={value[1].ids} onBegun={welcome} />
      ) : (
        !error && <p class="faint">Loading…</p>
      )}
    </Dialog>
  );
}

interface PreparingProps extends Props {
  ruleSet: RuleSet;
  party: string[];
  onBegun: (newSeats: string[]) => Promise<void>;
}

function Preparing({ fight, controller, view, ruleSet, party, onBegun }: PreparingProps) {
  const [next, setNext] = useState<NextScenario>();
  const [ticked, setTicked] = useState(party);
  const [botChoices, setBotChoices] = useState(new Map<string, boolean>());
  /** The side that the party stands in for, once the GM has said. */
  const [replacing, setReplacing] = useState<{ side?: string }>();
  const [error, setError] = useState<unknown>();
  // Another try at the same request is then the same command, should the first have gone through.
  const id = useMemo(() => newCommandId(), [next, ticked, botChoices, replacing]);

  const kept = view.tokens.filter((token) => ticked.includes(token.id));
  const ownSides = next?.plan && kept.length ? sidesOf(next.plan) : [];
  const replaced = replacing && kept.length ? replacing.side : next && sideToReplace(next, kept);
  const missing = next ? lacking(next) : [];
  const newcomers = (next?.plan?.figure ?? []).filter(
    ({ id, seat, side }) => !seat && side !== replaced && !knownName(id, ticked),
  );
  const sides = [...grouped(newcomers, ({ side }) => side)];
  const isAllied = (side: string) => kept.some((each) => folded(each.side) === folded(side));
  const botPlays = (side: string) =>
    botChoices.get(side) ??
    seatNamed(view, side)?.bot ??
    (botPlayedFoes(view, party) && !isAllied(side));

  function choose(scenario?: NextScenario) {
    setError(undefined);
    setNext(scenario);
    if (!scenario) setReplacing(undefined);
  }
  function onFiles(files: File[]) {
    fromFiles(files, ruleSet, next).then((scenario) => {
      if (scenario.plan !== next?.plan) setReplacing(undefined);
      choose(scenario);
    }, setError);
  }

  async function begin(scenario: NextScenario) {
    setError(undefined);
    const botSides = sides.map(([side]) => side).filter(botPlays);
    try {
      const { newSeats } = await controller.live.table.nextFight(await sourceToSend(scenario), {
        id,
        keep: kept.map((token) => token.id),
        botSides,
        insteadOf: replaced,
      });
      controller.close();
      fight.lookAt(undefined);
      await onBegun(newSeats);
    } catch (refusal) {
      setError(refusal);
    }
  }

  const choice = { ruleSet, onChoose: choose, onFiles };
  return (
    <>
      <DropZone hint="Drop a scenario with its images" onFiles={onFiles} />
      {next ? (
        <>
          <ChosenScenario {...choice} next={next} missing={missing} />
          <Field label="Who comes along, with their wounds and gear">
            <FigureTicks tokens={view.tokens} ticked={ticked} onChange={setTicked} />
          </Field>
          {ownSides.length > 1 && (
            <Field label="They take the place of">
              <Picker
                label="They take the place of"
                choices={["Nobody", ...ownSides.map(capitalized)]}
                picked={replaced === undefined ? 0 : ownSides.indexOf(replaced) + 1}
                onPick={(index) => setReplacing({ side: ownSides[index - 1] })}
              />
            </Field>
          )}
          {sides.length > 0 && (
            <Field label="Who is waiting there">
              {sides.map(([side, figures]) => (
                <NewSide
                  key={side}
                  {...{ side, figures }}
                  seat={seatNamed(view, side)}
                  bot={botPlays(side)}
                  onBot={(on) => setBotChoices(new Map(botChoices).set(side, on))}
                />
              ))}
            </Field>
          )}
          <footer class="begin-chapter">
            <Problem error={error} />
            <Button
              kind="primary"
              icon={DoorOpen}
              disabled={missing.length > 0}
              onClick={() => begin(next)}
            >
              Begin the chapter
            </Button>
          </footer>
        </>
      ) : (
        <>
          <Problem error={error} />
          <ScenarioList {...choice} />
        </>
      )}
    </>
  );
}

interface NewSideProps {
  side: string;
  figures: Figure[];
  seat?: Seat;
  bot: boolean;
  onBot: (on: boolean) => void;
}

function NewSide({ side, figures, seat, bot, onBot }: NewSideProps) {
  const player = seat ? `Seat ${seatTitle(seat.label || seat.name)} plays` : "You play";
  return (
    <fieldset class="new-side" disabled={seat?.bot}>
      <Switch on={bot} onChange={onBot}>
        The bot plays {side}
        <small>
          {listed(figures.map(({ name }) => name))}.{" "}
          {seat?.bot ? "The bot has that side's seat." : `${player} them otherwise.`}
        </small>
      </Switch>
    </fieldset>
  );
}

/** A side goes to the seat of its name, and failing that to the GM. */
const seatNamed = ({ seats }: View, side: string) =>
  seats.find(
    ({ name, label, role }) => role === Role.PLAYER && knownName(side, [name, label]) !== undefined,
  );

/** Whether any figure outside the party is in no person's hands. */
function botPlayedFoes({ tokens, seats }: View, party: string[]): boolean {
  const peoples = new Set(seats.flatMap(({ bot, figures }) => (bot ? [] : figures)));
  return tokens.some(({ id }) => !party.includes(id) && !peoples.has(id));
}
