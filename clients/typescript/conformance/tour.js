import { command, fromValue, Host, join } from "fraylog-client";

/** Calls every method of the SDK once, and reports what came back. */
export async function tour({ link, web, key, seq, scenario, crowded }) {
  const host = new Host(web, key);
  const table = join(link);
  const archive = new Uint8Array(await (await table.export()).arrayBuffer());
  const state = await table.state();
  const verified = await table.verify(Buffer.from(state.update.hash).toString("hex"));
  const imported = await host.importTable(archive, seq);
  const fork = join((await table.fork(seq)).invites.find((each) => each.seat === "gm").link);
  const note = await fork.fill(command("note", { text: "Look" }), (blank) =>
    blank.name === "on" ? seq : fromValue(blank.options[0].value),
  );
  await fork.submit(note);
  const opened = await host.openTable({ file: scenario, fileName: "mine.toml" }, { seed: 1 });
  const gm = join((await host.recoverTable(opened.tableId)).link);
  const guest = join((await gm.createInvite("spectator")).link);
  const report = {
    rule_sets: (await host.ruleSets()).map((each) => each.name),
    title: (await host.checkScenario({ sample: "duel" })).title,
    state: state.state,
    verified: verified.ok && verified.state,
    imported: (await join(imported.invites[0].link).state(seq + 1)).update.kind,
    listed: (await host.tables()).find((each) => each.tableId === imported.tableId).title,
    notes: (await fork.explain(seq)).notes.length,
    differs: (await table.whatIf(seq, [])).steps[0].differs,
    adopted_at: (await table.adopt(seq, [], "Once more")).firstSeq,
    practice: (await guest.info()).practice,
    offers: await offersOnDemand(join(crowded)),
  };
  report.viewer = (await join(await guest.viewingLink()).info()).role;
  Object.assign(report, await aimAndPass(join(crowded)));
  await gm.revokeInvites("spectator");
  report.revoked = await guest.info().catch((error) => error.reason);
  await host.setNotification(opened.tableId, web.replace("http", "json"), "gm");
  const [{ seat, service }] = (await host.notifications(opened.tableId)).notifications;
  report.notified = [seat, service, await host.removeNotification(opened.tableId, "gm")];
  await host.deleteTable(opened.tableId);
  report.deleted = !(await host.tables()).some((each) => each.tableId === opened.tableId);
  return report;
}

/** Makes the calls by which a GM gets a map and its picture to a table. */
export async function prepare({ web, key, scenario, image, map }) {
  const host = new Host(web, key);
  const data = Buffer.from(image, "hex");
  const { mediaType, width, height } = await host.checkImage(data, "crypt.png");
  const { mapJson } = await host.importMap("llcf", Buffer.from(map), "room.uvtt");
  const { invites } = await host.openTable({
    file: scenario,
    images: [{ name: "crypt.png", data }],
  });
  const { link } = invites.find((each) => each.seat === "red");
  return { image: [mediaType, width, height], map: mapJson, link };
}

async function offersOnDemand(table) {
  for await (const { view } of table.updates({ from: "latest", offersOnDemand: true })) {
    const report = async (decision) => ({
      omitted: decision.offersOmitted,
      labels: (await table.offers(decision)).map(({ label }) => label),
    });
    return Promise.all(view.decisions.map(report));
  }
}

async function aimAndPass(table) {
  const { decisions } = (await table.state()).update.view;
  const against = await table.offersAgainst(decisions[0].id, "bram");
  const [first, ...further] = decisions.map(({ defaultCommand }) => defaultCommand);
  const { furtherStored } = await table.submit(first, { further });
  return { against: against.map(({ offer }) => offer.label), further: furtherStored };
}
