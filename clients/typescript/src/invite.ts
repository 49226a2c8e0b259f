import { InviteError } from "./errors.js";

const DEFAULT_GRPC_PORT = "8470";

/** What an invite link holds. */
export interface InviteLink {
  tableId: string;
  token: string;
  /** The base URL of the page and of Connect, with no slash at its end. */
  web: string;
  /** The gRPC address, as host:port. */
  grpc: string;
  tls: boolean;
}

/** Reads an invite link. An error never repeats the link, which may hold a token. */
export function parseInvite(link: string): InviteLink {
  const url = webUrl(link);
  const fields = new URLSearchParams(url.hash.slice(1));
  const tableId = fields.get("table");
  const token = fields.get("token");
  if (!tableId || !token || !/^[!-~]+$/.test(token)) {
    throw new InviteError("The link lacks its table or token. Copy all of it, past the #.");
  }
  const grpc = /^(?:(.+):)?(\d{1,5})$/.exec(fields.get("grpc") || DEFAULT_GRPC_PORT);
  const port = Number(grpc?.[2]);
  if (!(port >= 1 && port <= 65535)) {
    throw new InviteError("The link's grpc must be a port, or host:port.");
  }
  return {
    tableId,
    token,
    web: baseUrl(url),
    grpc: `${grpc?.[1] ?? url.hostname}:${port}`,
    tls: url.protocol === "https:",
  };
}

export function webUrl(text: string): URL {
  try {
    const url = new URL(text.trim());
    if (url.protocol === "http:" || url.protocol === "https:") return url;
  } catch {
    // Told below, without the parser's message, which holds the text.
  }
  throw new InviteError("A Fraylog link starts with http:// or https://.");
}

export function baseUrl(url: URL): string {
  return url.origin + url.pathname.replace(/\/+$/, "");
}
