import { expect, type Page, type Route, type WebSocketRoute } from "@playwright/test";

type Undo = () => void;

/** Hands the app's requests for one operation to handle. */
export async function intercept(page: Page, operation: string, handle: (route: Route) => Promise<void>): Promise<Undo> {
  let isActive = true;
  await page.route("/graphql", (route) => {
    const { operationName } = route.request().postDataJSON() as { operationName?: string };
    return isActive && operationName === operation ? handle(route) : route.fallback();
  });
  return () => { isActive = false; };
}

/** The server does the work, and the browser never hears of it. */
export function loseResponses(page: Page, operation: string): Promise<Undo> {
  return intercept(page, operation, async (route) => {
    await route.fetch();
    await route.abort("connectionreset");
  });
}

/** Keeps the operation's next request waiting, and returns what makes it fail. */
export async function holdOnce(page: Page, operation: string): Promise<() => Promise<void>> {
  let hold: (route: Route) => void;
  const held = new Promise<Route>((resolve) => { hold = resolve; });
  const undo = await intercept(page, operation, (route) => {
    undo();
    hold(route);
    return Promise.resolve();
  });
  return async () => (await held).abort();
}

interface Delay {
  /** Resolves once the server has answered, which the browser has yet to hear. */
  answered: Promise<void>;
  /** Lets the answers through, and resolves once the browser has the first. */
  release: () => Promise<void>;
}

/** Latency for as long as a test needs it: the server answers at once, and the browser hears only after release. */
export async function delayAnswers(page: Page, operation: string): Promise<Delay> {
  const [answered, released, delivered] = [signal(), signal(), signal()];
  const undo = await intercept(page, operation, async (route) => {
    const response = await route.fetch();
    answered.give();
    await released.given;
    await route.fulfill({ response });
    delivered.give();
  });
  return {
    answered: answered.given,
    release: async () => {
      await answered.given;
      undo();
      released.give();
      await delivered.given;
    },
  };
}

function signal(): { give: () => void; given: Promise<void> } {
  let give!: () => void;
  const given = new Promise<void>((resolve) => { give = resolve; });
  return { give, given };
}

export function failRequests(page: Page, operation: string): Promise<Undo> {
  return intercept(page, operation, (route) => route.abort());
}

/** The variables of each request for an operation, from now on. */
export function recordRequests(page: Page, operation: string): unknown[] {
  const sent: unknown[] = [];
  page.on("request", (request) => {
    if (!request.url().endsWith("/graphql")) return;
    const body = request.postDataJSON() as { operationName?: string; variables: unknown } | null;
    if (body?.operationName === operation) sent.push(body.variables);
  });
  return sent;
}

export function unavailable(path: Path): object {
  return { message: "unavailable", path, extensions: { code: "UNAVAILABLE" } };
}

/** Answers as the gateway does while the service behind these fields is down: null, with an error at each path. */
export async function takeDown(page: Page, fields: string[]): Promise<void> {
  await page.route("/graphql", async (route) => {
    const { data } = (await (await route.fetch()).json()) as { data: unknown };
    const errors = [...blankOut(data, fields, [])].map(unavailable);
    await route.fulfill({ json: errors.length > 0 ? { data, errors } : { data } });
  });
}

type Path = (string | number)[];

function* blankOut(value: unknown, fields: string[], path: Path): Generator<Path> {
  if (typeof value !== "object" || value === null) return;
  for (const [key, child] of Object.entries(value)) {
    const childPath = [...path, Array.isArray(value) ? Number(key) : key];
    if (fields.includes(key)) {
      Object.assign(value, { [key]: null });
      yield childPath;
    } else {
      yield* blankOut(child, fields, childPath);
    }
  }
}

interface Tap {
  /** Closes the sockets, and refuses new ones until mend. */
  cut: () => Promise<void>;
  /** Leaves the sockets open, and passes nothing more through them. New ones work after mend. */
  silence: () => void;
  mend: () => void;
  /** Ends an operation's subscription as the server does, and passes no more of its messages. */
  end: (operation: string) => void;
  /** Resolves once the server has read the page's request for this subscription. */
  subscribed: (operation: string) => Promise<void>;
}

/** Passes the page's sockets through to the server. */
export async function tapSockets(page: Page): Promise<Tap> {
  const open: WebSocketRoute[] = [];
  const subscriptions = new Map<string, { id: string; socket: WebSocketRoute }>();
  const [ended, read] = [new Set<string>(), new Set<string>()];
  let isCut = false;
  await page.routeWebSocket(/\/graphql$/, async (socket) => {
    if (isCut) return socket.close({ code: 1001 });
    const server = socket.connectToServer();
    const unread: string[] = [];
    open.push(socket, server);
    socket.onMessage((text) => {
      if (!open.includes(socket)) return;
      const { id, type, payload } = JSON.parse(text.toString()) as { id: string; type: string; payload: { operationName: string } };
      server.send(text);
      if (type !== "subscribe") return;
      subscriptions.set(payload.operationName, { id, socket });
      unread.push(payload.operationName);
      server.send(JSON.stringify({ type: "ping" }));
    });
    server.onMessage((text) => {
      const { id, type } = JSON.parse(text.toString()) as { id: string; type: string };
      if (type === "pong") read.add(unread.shift() ?? "");
      if (open.includes(socket) && !ended.has(id)) socket.send(text);
    });
  });
  return {
    cut: async () => {
      isCut = true;
      await Promise.all(open.splice(0).map((socket) => socket.close()));
    },
    silence: () => {
      isCut = true;
      open.length = 0;
    },
    mend: () => { isCut = false; },
    end: (operation) => {
      const { id = "", socket } = subscriptions.get(operation) ?? {};
      ended.add(id);
      socket?.send(JSON.stringify({ id, type: "complete" }));
    },
    subscribed: (operation) => expect.poll(() => read.has(operation)).toBe(true),
  };
}

/** Answers each try at a subscription as the gateway does while its service is down. It returns a count of the tries. */
export async function refuseSubscription(page: Page, operation: string): Promise<() => number> {
  let tries = 0;
  await page.routeWebSocket(/\/graphql$/, (socket) => {
    const server = socket.connectToServer();
    socket.onMessage((text) => {
      const { id, payload } = JSON.parse(text.toString()) as { id?: string; payload?: { operationName?: string } };
      if (payload?.operationName === operation) {
        tries++;
        socket.send(JSON.stringify({ id, type: "error", payload: [unavailable([])] }));
      } else {
        server.send(text);
      }
    });
  });
  return () => tries;
}
