import type { Page, Route, WebSocketRoute } from "@playwright/test";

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

/** Passes the page's sockets through to the server, except between cut and mend. */
export async function tapSockets(page: Page): Promise<{ cut: () => Promise<void>; mend: () => void }> {
  const open: WebSocketRoute[] = [];
  let isCut = false;
  await page.routeWebSocket(/\/graphql$/, async (socket) => {
    if (isCut) await socket.close({ code: 1001 });
    else open.push(socket, socket.connectToServer());
  });
  return {
    cut: async () => {
      isCut = true;
      await Promise.all(open.splice(0).map((socket) => socket.close()));
    },
    mend: () => { isCut = false; },
  };
}
