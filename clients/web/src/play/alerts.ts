/** A notification and a sound when the table comes to wait on this seat. */

import { computed, effect, signal, untracked } from "@preact/signals";
import type { Decision } from "fraylog-client";
import { stored } from "../memory";
import { nameIn } from "../table/fight";
import { allowSound, chime } from "../ui/chime";
import { listed } from "../ui/lists";
import type { Controller } from "./controller";

const WANTED = "fraylog.alerts";
const SETTLE_MS = 300;
/** A plan or an order answers in a record of its own, just after the one that asks. */
const ANSWERED_FOR_MS = 3000;
const BUZZ_MS = 200;

export const alertsWanted = signal(stored((storage) => storage.getItem(WANTED)) === "on");

/** To be called on a tap, since only then may a page ask. It says what this browser will do. */
export async function wantAlerts(wanted: boolean): Promise<string> {
  alertsWanted.value = wanted;
  stored((storage) => storage.setItem(WANTED, wanted ? "on" : "off"));
  if (!wanted) return "This page will keep quiet.";
  const sounding = chime();
  const obstacle = await tryNotifying();
  const sound = await sounding;
  if (!obstacle) return "While this page is open, it will tell you when it is your turn.";
  return `${obstacle} ${sound ? "You will hear a sound" : "Its title will say when it is your turn"}, while this page is open.`;
}

/** What stands in the way, if anything. */
async function tryNotifying(): Promise<string | undefined> {
  if (!isSecureContext) return "Notifications need an https address.";
  const cannot = "This browser shows no notifications from a page.";
  if (!("Notification" in window)) return cannot;
  const answer = await Notification.requestPermission().catch(() => "denied");
  if (answer !== "granted") return "Notifications are not allowed in this browser's settings.";
  return notify("Fraylog", "This is how you will be told.", "fraylog") ? undefined : cannot;
}

function notify(title: string, body: string, tag: string): Notification | undefined {
  try {
    if (Notification.permission !== "granted") return undefined;
    const shown = new Notification(title, { body, tag });
    shown.onclick = () => {
      focus();
      shown.close();
    };
    return shown;
  } catch {
    // Some browsers have no such class, and Android's is only for service workers.
    return undefined;
  }
}

/** Alert once each time that the turn comes round, until the returned function is called. */
export function trackTurns(controller: Controller): () => void {
  const { view, info, log, connected } = controller.live.fight;
  const awaited = computed(() =>
    view.value?.decisions.filter(({ seat, optional }) => seat === info.value?.seat && !optional),
  );
  // What is open on arrival is in front of the person already.
  let due = false;
  let shown: Notification | undefined;

  const mayBeAnswered = ({ owner }: Decision) =>
    controller.plans.stands(owner) ||
    view.peek()?.orders.some(({ figure, order }) => figure === owner && order !== "ask");

  function alert(decisions: Decision[]) {
    due = false;
    const [board, table] = [view.peek(), info.peek()];
    if (!alertsWanted.peek() || !board || !table) return;
    const names = listed(decisions.map(({ owner }) => nameIn(board, owner)));
    const body = decisions.length > 1 ? names : decisions[0]?.question || names;
    shown = notify(`Your turn · ${table.title}`, body, `fraylog.${table.tableId}.${table.seat}`);
    void chime();
    if (!shown && "vibrate" in navigator && navigator.userActivation.hasBeenActive)
      navigator.vibrate(BUZZ_MS);
  }

  const stop = effect(() => {
    const decisions = awaited.value;
    if (!decisions) return;
    if (!decisions.length) {
      due = true;
      shown?.close();
      return;
    }
    // Playback is behind, or a bot has the seat.
    if (!controller.awaited.value.length || !connected.value) return;
    const { seat, origin } = log.entries[log.shown.peek()] ?? {};
    if (seat === info.peek()?.seat && origin === "person") due = false;
    if (!due) return;
    const patient = untracked(() => decisions.every(mayBeAnswered));
    const timer = setTimeout(() => alert(decisions), patient ? ANSWERED_FOR_MS : SETTLE_MS);
    return () => clearTimeout(timer);
  });

  // After a reload, a browser lets the page make a sound only once it has been touched.
  const touched = new AbortController();
  const wake = () => void (alertsWanted.peek() && allowSound());
  for (const name of ["click", "keydown"]) addEventListener(name, wake, { signal: touched.signal });
  return () => {
    touched.abort();
    shown?.close();
    stop();
  };
}
