import { ConnectionError } from "./errors.js";

/** A reply's one field, which protobuf makes optional and a Fraylog server always sets. */
export function present<T>(field: T | undefined): T {
  if (field === undefined) throw new ConnectionError("The server's reply is empty.");
  return field;
}
