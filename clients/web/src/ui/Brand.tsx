import { Swords } from "lucide-preact";
import type { ComponentChildren } from "preact";

export function Crest() {
  return (
    <span class="crest">
      <Swords aria-hidden="true" />
    </span>
  );
}

/** The frame of every screen that is not a table. */
export function Lobby({ narrow, children }: { narrow?: boolean; children: ComponentChildren }) {
  return (
    <main class={narrow ? "lobby narrow" : "lobby"}>
      <header class="brand">
        <Crest />
        <h1>Fraylog</h1>
        <p class="faint">Every roll on the record.</p>
      </header>
      {children}
    </main>
  );
}
