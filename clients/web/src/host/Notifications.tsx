/** Where a table's news is sent, and how each address is doing. */

import { NotificationState, type Host, type NotificationStatus } from "fraylog-client";
import { Bell, Trash2 } from "lucide-preact";
import { useEffect, useState } from "preact/hooks";
import { Dialog, Field, IconButton, Notice, Picker, Problem } from "../ui/controls";
import { seatTitle } from "../ui/Links";
import { useLoad } from "../ui/useLoad";

const REFRESH_MS = 2000;

const audience = (seat: string): string => (seat ? seatTitle(seat) : "Everyone");

const when = (timeMs: number): string =>
  new Date(timeMs).toLocaleString([], { dateStyle: "medium", timeStyle: "short" });

function standing({ state, lastSentMs, failingSinceMs, cause }: NotificationStatus): string {
  const sent = lastSentMs ? `Last sent ${when(lastSentMs)}.` : "";
  if (state === NotificationState.FAILING)
    return `Failing since ${when(failingSinceMs)}. ${cause} ${sent}`;
  return state === NotificationState.WORKING ? `Working. ${sent}` : "Sending a first message…";
}

interface NotificationsProps {
  host: Host;
  tableId: string;
  onClose: () => void;
}

export function Notifications({ host, tableId, onClose }: NotificationsProps) {
  const [looks, setLooks] = useState(0);
  const lookAgain = () => setLooks((count) => count + 1);
  const { value, error, current } = useLoad(() => host.notifications(tableId), [tableId, looks]);
  useEffect(() => {
    const timer = current ? setTimeout(lookAgain, REFRESH_MS) : undefined;
    return () => clearTimeout(timer);
  }, [current, looks]);

  return (
    <Dialog title="Notifications" onClose={onClose}>
      <p>Send the story, and whom the table awaits, to Discord, Slack, ntfy or email.</p>
      <Problem error={error} />
      {!!value?.notifications.length && (
        <ul class="card tables" aria-label="Addresses">
          {value.notifications.map((each) => (
            <li key={each.seat}>
              <p>
                <strong>
                  {audience(each.seat)} · {each.service}
                </strong>
                <span class="small">{standing(each)}</span>
              </p>
              <IconButton
                icon={Trash2}
                label={`Stop telling ${audience(each.seat)}`}
                onClick={() => host.removeNotification(tableId, each.seat).then(lookAgain)}
              />
            </li>
          ))}
        </ul>
      )}
      {value?.cannotSend && <Notice>{value.cannotSend}</Notice>}
      {value && !value.cannotSend && (
        <NewAddress
          seats={["", ...value.seats.filter((seat) => seat !== "spectator")]}
          onSet={(url, seat) => host.setNotification(tableId, url, seat).then(lookAgain)}
        />
      )}
    </Dialog>
  );
}

interface NewAddressProps {
  seats: string[];
  onSet: (url: string, seat: string) => Promise<void>;
}

function NewAddress({ seats, onSet }: NewAddressProps) {
  const [seat, setSeat] = useState("");
  const [url, setUrl] = useState("");
  const [error, setError] = useState<unknown>();

  function submit(event: Event) {
    event.preventDefault();
    setError(undefined);
    onSet(url, seat).then(() => setUrl(""), setError);
  }

  return (
    <form class="stack" onSubmit={submit}>
      <Field label="Whom to tell">
        <Picker
          label="Whom to tell"
          choices={seats.map(audience)}
          picked={seats.indexOf(seat)}
          onPick={(index) => setSeat(seats[index] ?? "")}
        />
      </Field>
      <Field label="Address">
        {/* It holds a secret, which the browser must not remember or send to a spelling service. */}
        <input
          type="text"
          aria-label="Address"
          placeholder="A Discord or Slack webhook, or ntfy://TOPIC"
          autocomplete="off"
          autocapitalize="off"
          spellcheck={false}
          value={url}
          onInput={(event) => setUrl(event.currentTarget.value)}
        />
      </Field>
      <p class="faint small">
        {seat
          ? "It gets what this seat may know, so it should be private."
          : "It gets what a spectator may know."}{" "}
        Any Apprise address works. It replaces an earlier one, and is never shown again.
      </p>
      <Problem error={error} />
      <button class="button primary" disabled={!url.trim()}>
        <Bell aria-hidden="true" /> Send news here
      </button>
    </form>
  );
}
