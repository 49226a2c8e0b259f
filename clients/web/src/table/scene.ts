import type { Map as GroundMap, TableInfo, View } from "fraylog-client";
import type { Controller } from "../play/controller";
import type { Fight } from "./fight";

/** What every part of the table is given. There is no `controller` in an exported replay. */
export interface Scene {
  fight: Fight;
  controller?: Controller;
  info: TableInfo;
  map: GroundMap;
  /** The present board. */
  view: View;
}
