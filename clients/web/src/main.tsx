import "./styles/fonts";
import "./styles/index.css";
import { render } from "preact";
import { arrive, type Place } from "./address";
import { Textures } from "./board/Ground";
import { StartScreen } from "./StartScreen";
import { HostScreen } from "./host/HostScreen";
import { LiveTable, ReplayedTable } from "./table/screens";
import { Toasts } from "./ui/toasts";

const replay = document.getElementById("replay")?.textContent;
let arrivals = 0;

function Screen({ place }: { place: Place }) {
  if (place.page === "table") return <LiveTable {...place} />;
  return place.page === "host" ? <HostScreen hostKey={place.key} /> : <StartScreen {...place} />;
}

function show() {
  document.title = "Fraylog";
  render(
    <>
      <Textures />
      {replay ? <ReplayedTable base64={replay} /> : <Screen key={arrivals++} place={arrive()} />}
      <Toasts />
    </>,
    document.getElementById("app") ?? document.body,
  );
}

// Going back between two seats at one table changes no hash, so `hashchange` would miss it.
addEventListener("popstate", show);
show();
