import { createHmac } from "node:crypto";

export const subgraphNames = ["account", "article", "comment", "follow", "hot", "like", "media", "moderation", "notification", "read", "search", "timeline", "view"];

const timeoutMs = 10_000;
const proofLifetimeSeconds = 5 * 60;
const maxCachedSessions = 100_000;

/** What `identify` says of a token. A guest has no members. */
interface Viewer {
  user?: string;
  session?: string;
  role?: string;
  banned?: boolean;
}

/** Madang's private port, and the proofs that it asks for. */
export class Subgraphs {
  /** The oldest is first. */
  private readonly sessions = new Map<string, { askedAt: number; viewer: Promise<Viewer> }>();

  constructor(
    private readonly origin: string,
    private readonly secret: string,
  ) {}

  url(name: string): string {
    return `${this.origin}/${name}/graphql`;
  }

  /** Each subgraph's schema, as it serves it. */
  schemas(): Promise<{ name: string; url: string; sdl: string }[]> {
    const headers = { "Madang-Viewer": this.sign("viewer", {}) };
    return Promise.all(
      subgraphNames.map(async (name) => {
        const url = this.url(name);
        const { data } = (await post(url, headers, { query: "{ _service { sdl } }" })) as {
          data: { _service: { sdl: string } };
        };
        return { name, url, sdl: data._service.sdl };
      }),
    );
  }

  /**
   * The value of Madang-Viewer for a client, who is a guest without a live token. What is known of the
   * token may be `maxAgeMs` old.
   */
  async signViewer(token: string | undefined, clientAddress: string, maxAgeMs = 0): Promise<string> {
    const viewer = token ? await (maxAgeMs > 0 ? this.recall(token, maxAgeMs) : this.identify(token)) : {};
    return this.sign("viewer", { ...viewer, address: this.mac(`address ${clientAddress}`).toString("base64url", 0, 12) });
  }

  private recall(token: string, maxAgeMs: number): Promise<Viewer> {
    const now = performance.now();
    for (const [oldest, { askedAt }] of this.sessions) {
      if (now - askedAt < maxAgeMs && this.sessions.size < maxCachedSessions) break;
      this.sessions.delete(oldest);
    }
    const known = this.sessions.get(token);
    if (known) return known.viewer;
    const viewer = this.identify(token);
    this.sessions.set(token, { askedAt: now, viewer });
    viewer.catch(() => this.sessions.delete(token));
    return viewer;
  }

  private async identify(token: string): Promise<Viewer> {
    const headers = { "Madang-Caller": this.sign("internal", {}) };
    return (await post(`${this.origin}/account/internal/identify`, headers, token)) as Viewer;
  }

  private sign(audience: "viewer" | "internal", data: object): string {
    const claims = { aud: audience, exp: Math.floor(Date.now() / 1000) + proofLifetimeSeconds, data };
    const signed = [{ alg: "HS256", typ: "JWT" }, claims]
      .map((part) => Buffer.from(JSON.stringify(part)).toString("base64url"))
      .join(".");
    return `${signed}.${this.mac(signed).toString("base64url")}`;
  }

  private mac(text: string): Buffer {
    return createHmac("sha256", this.secret).update(text).digest();
  }
}

async function post(url: string, headers: Record<string, string>, body: unknown): Promise<unknown> {
  const response = await fetch(url, {
    method: "POST",
    headers: { ...headers, "Content-Type": "application/json" },
    body: JSON.stringify(body),
    signal: AbortSignal.timeout(timeoutMs),
  });
  if (!response.ok) throw new Error(`${url} answered ${response.status}: ${await response.text()}`);
  return response.json();
}
