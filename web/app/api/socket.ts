import { createClient } from "graphql-ws";
import { Store } from "../store";

const pingInterval = 8000;
/** A connection can die without closing, as when a phone changes networks. Only its silence shows that. */
const maxSilence = 20_000;

export const isConnected = new Store(false);
let watchdog: number | undefined;

function expectMessage(): void {
  clearTimeout(watchdog);
  watchdog = window.setTimeout(() => { socket.terminate(); }, maxSilence);
}

/** The cookie signs it in as it opens. It never reconnects by itself: each subscription does, and so knows of its gap. */
export const socket = createClient({
  url: new URL("/graphql", location.origin.replace(/^http/, "ws")).href,
  lazyCloseTimeout: 30_000,
  keepAlive: pingInterval,
  retryAttempts: 0,
  on: {
    connecting: expectMessage,
    message: expectMessage,
    connected: () => { isConnected.set(true); },
    closed: () => {
      clearTimeout(watchdog);
      isConnected.set(false);
    },
  },
});

// Some browsers keep no page for Back while it has a socket open, and the bell has one on every page.
addEventListener("pagehide", () => { socket.terminate(); });
