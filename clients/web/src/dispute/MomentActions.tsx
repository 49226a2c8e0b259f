/** What can be done about one record. */

import {
  command,
  ExportFormat,
  Role,
  type Explanation,
  type Invite,
  type Plain,
} from "fraylog-client";
import { Download, Flag, GitCompareArrows, GitFork, Link, Pin, Rewind, Undo2 } from "lucide-preact";
import { useState } from "preact/hooks";
import { momentLink } from "../address";
import { rememberVisit } from "../memory";
import type { Controller } from "../play/controller";
import type { Entry } from "../table/log";
import type { Scene } from "../table/scene";
import { isSealed, Reveal } from "../table/Secrets";
import { ViewingLink } from "../table/ViewingLink";
import { Button, Dialog, Field } from "../ui/controls";
import { download } from "../ui/files";
import { Invites, LinkBox, LocalWarning } from "../ui/Links";
import { WhatIf } from "./WhatIf";

export function MomentActions(
  props: Scene & { controller: Controller; entry: Entry; explanation: Explanation },
) {
  const { fight, controller, info, entry, explanation } = props;
  const { seq } = entry;
  const { table } = controller.live;
  const [dialog, setDialog] = useState<"what-if" | "link" | undefined>(
    controller.shelf.get("what-if")?.seq === seq ? "what-if" : undefined,
  );
  const [forked, setForked] = useState<Invite[]>();
  function close() {
    controller.shelf.set("what-if", undefined);
    setDialog(undefined);
  }
  const open = (label: string, kind: string, args: Record<string, Plain>) =>
    controller.open({ label, command: command(kind, args) });

  const kind = explanation.update?.kind;
  const aside =
    entry.rewoundTo !== undefined ||
    kind === "next-fight" ||
    info.offers.some((offer) => offer.command?.kind === kind);
  const isAction = seq > 0 && !aside && entry.origin !== "server";
  const sealed = isSealed(props, seq);
  const before = explanation.beganAt - 1;
  const mayNote = info.offers.some((offer) => offer.command?.kind === "note");

  async function fork() {
    const { tableId, invites } = await table.fork(seq);
    const { link = "" } = invites.find(({ role }) => role === Role.GM) ?? {};
    rememberVisit(
      { tableId, title: info.title, openedMs: Date.now(), copiedAt: seq },
      { name: info.seat, label: info.seat, role: Role.GM, link },
    );
    setForked(invites);
  }

  const buttons = [
    isAction &&
      !sealed && { icon: GitCompareArrows, text: "What if…", onClick: () => setDialog("what-if") },
    mayNote && {
      icon: Flag,
      text: "Object",
      onClick: () => open(`Object to record ${seq}`, "note", { on: seq, objection: true }),
    },
    mayNote && {
      icon: Pin,
      text: "Note",
      onClick: () => open(`Pin a note to record ${seq}`, "note", { on: seq, objection: false }),
    },
    { icon: Link, text: "Link", onClick: () => setDialog("link") },
    isAction &&
      !sealed && {
        icon: Download,
        text: "Case file",
        onClick: async () =>
          download(await table.export(ExportFormat.CASE, seq), `${info.title} ${seq}`, "toml"),
      },
    ...(controller.isGm.value
      ? [
          kind === "next-fight" && {
            icon: Undo2,
            text: "Undo this chapter",
            onClick: () =>
              open("Rewind to the end of the chapter before", "rewind", { to: seq - 1 }),
          },
          isAction && {
            icon: Undo2,
            text: "Rewind to before",
            onClick: () =>
              open(`Rewind to just before record ${before + 1}`, "rewind", { to: before }),
          },
          seq < fight.log.shown.value && {
            icon: Rewind,
            text: "Rewind to here",
            onClick: () => open(`Rewind to just after record ${seq}`, "rewind", { to: seq }),
          },
          {
            icon: GitFork,
            text: "Fork",
            onClick: fork,
          },
        ]
      : []),
  ].filter((button) => button !== false);

  return (
    <div class="row">
      {buttons.map(({ icon, text, onClick }) => (
        <Button key={text} kind="chip" icon={icon} onClick={onClick}>
          {text}
        </Button>
      ))}
      {controller.isGm.value && info.hide.length > 0 && seq > fight.log.revealedTo.value && (
        <Reveal controller={controller} to={seq} />
      )}
      {isAction && sealed && (
        <p class="faint small">
          A what-if or a case file needs the whole record, so both wait for the GM's reveal.
        </p>
      )}
      {dialog === "what-if" && (
        <WhatIf {...props} seq={seq} beganAt={explanation.beganAt} onClose={close} />
      )}
      {dialog === "link" && <ShareMoment {...props} seq={seq} onClose={close} />}
      {forked && (
        <Dialog title={`A new table, from record ${seq}`} onClose={() => setForked(undefined)}>
          <p>
            It has its own dice and its own links. This table goes on as it was. The new one is kept
            under Your tables, and its GM can invite the others again.
          </p>
          <Invites invites={forked} />
        </Dialog>
      )}
    </div>
  );
}

function ShareMoment({
  seq,
  onClose,
  ...scene
}: Scene & { controller: Controller; seq: number; onClose: () => void }) {
  const link = momentLink(scene.info.tableId, seq);
  return (
    <Dialog title={`A link to record ${seq}`} onClose={onClose}>
      <Field label="For people at this table. It opens from their own seats, and gives away nobody's.">
        <LinkBox link={link} label="Link to this moment" />
      </Field>
      <ViewingLink {...scene} at={seq} />
      <LocalWarning link={link} />
    </Dialog>
  );
}
