/** The page without a link: the tables that this browser knows, and a place to paste one. */

import { parseInvite } from "fraylog-client";
import { Crown, LogIn } from "lucide-preact";
import { useState } from "preact/hooks";
import { enter } from "./address";
import { hostKey, visits } from "./memory";
import { Lobby } from "./ui/Brand";
import { Field, Notice, Problem, TextInput } from "./ui/controls";
import { seatTitle } from "./ui/Links";

const MOST_VISITS = 12;

export function StartScreen({ locked, at }: { locked?: boolean; at?: number }) {
  const [text, setText] = useState("");
  const [error, setError] = useState<unknown>();
  const known = visits().slice(0, MOST_VISITS);

  function submit(event: Event) {
    event.preventDefault();
    const link = text.trim();
    try {
      if (link.includes("#host=")) enter(link);
      else {
        parseInvite(link);
        location.assign(at === undefined ? link : `${link}&at=${at}`);
      }
    } catch (thrown) {
      setError(thrown);
    }
  }

  return (
    <Lobby narrow>
      <form class="card stack" onSubmit={submit}>
        <h2>Take your seat</h2>
        {locked && <Notice>This link leads to a table where this browser has no seat yet.</Notice>}
        <Field label="Paste the invite link that your GM sent you">
          <TextInput label="Invite link" hint="http://…#table=…" value={text} onInput={setText} />
        </Field>
        <Problem error={error} />
        <button class="button primary" disabled={!text.trim()}>
          <LogIn aria-hidden="true" /> Join
        </button>
      </form>
      {known.length > 0 && (
        <section class="card stack">
          <h2>Your tables</h2>
          {known.map(({ link, title, seat }) => (
            <a key={link} class="button offer" href={link}>
              <span>{title}</span> <span class="badge">{seatTitle(seat)}</span>
            </a>
          ))}
        </section>
      )}
      {hostKey() ? (
        <a class="button" href="#host">
          <Crown aria-hidden="true" /> Start a fight
        </a>
      ) : (
        <p class="faint">
          To start a fight of your own, open the host link that the server printed.
        </p>
      )}
    </Lobby>
  );
}
