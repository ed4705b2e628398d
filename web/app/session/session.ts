// Who is signed in. All tabs share one cookie, and staff can change what its holder may do, so the answer
// is asked for again whenever it may have changed, and before every write.

import { fault } from "../api/errors";
import { forgetFacts } from "../api/facts";
import { graphql, type ResultOf } from "../api/graphql";
import { queries, reread } from "../api/read";
import { identity, request } from "../api/request";
import { socket } from "../api/socket";
import { followSiteLanguage } from "../i18n";
import { browserStorage, onOtherTabs, randomId } from "../storage";
import { Store, useStore } from "../store";

const SessionQuery = graphql(`
  query Session { site { name timeZone description language signUp signUpQuestion sendsMail } viewer { id handle displayName role banned } }
`);

export type Viewer = NonNullable<ResultOf<typeof SessionQuery>["viewer"]>;

export interface Session {
  site: ResultOf<typeof SessionQuery>["site"];
  /** Null for a guest, and undefined until the server has said. */
  viewer: Viewer | null | undefined;
  /** Whose drafts the page shows: the viewer, or the last one if the session ran out under them. */
  writer: Viewer | null;
  /** False until the first check has ended, well or badly. */
  isChecked: boolean;
}

const checkInterval = 20_000;
/** A query may be a second behind a ban or a sign-out that a mutation has already met. */
export const rightsLag = 1500;

const unknownSite: Session["site"] = { name: "Madang", timeZone: "UTC", description: null, language: "en", signUp: "OPEN", signUpQuestion: null, sendsMail: false };

export const session = new Store<Session>({ site: unknownSite, viewer: undefined, writer: null, isChecked: false });

export function useSession(): Session {
  return useStore(session);
}

let checksBegun = 0;
let checkShown = 0;

/** Asks the server, and shows its answer. A check that fails changes nobody's identity. */
export async function checkSession(): Promise<Viewer | null> {
  const check = ++checksBegun;
  try {
    const { site, viewer } = (await request(SessionQuery, {})).data;
    if (check > checkShown) {
      checkShown = check;
      show(site, viewer);
    }
    return viewer;
  } finally {
    if (!session.get().isChecked) session.set({ ...session.get(), isChecked: true });
  }
}

function show(site: Session["site"], viewer: Viewer | null): void {
  const before = session.get();
  const after = { site, viewer, writer: viewer ?? before.writer, isChecked: true };
  identity.isGuest = !viewer;
  if (JSON.stringify(before) === JSON.stringify(after)) return;
  if (before.isChecked && (before.viewer?.id !== viewer?.id || before.viewer?.role !== viewer?.role)) {
    // What was read, and the socket, are the last viewer's.
    forgetFacts();
    socket.terminate();
    queries.removeQueries({ type: "inactive" });
    void (after.writer?.id === before.writer?.id ? queries.invalidateQueries() : queries.resetQueries());
  }
  if (viewer && before.viewer?.id === viewer.id && (before.viewer.role !== viewer.role || before.viewer.banned !== viewer.banned)) {
    // The server says what each post and board offers, and may be a moment behind.
    for (const lag of [0, rightsLag]) setTimeout(() => void reread([]), lag);
  }
  followSiteLanguage(site.language);
  session.set(after);
}

export function recheckSession(): void {
  checkSession().catch(() => undefined); // The next check tries again.
}

/** Throws unless the cookie still names the user whom the page shows. */
export async function confirmViewer(): Promise<void> {
  const shown = session.get().writer;
  const viewer = await checkSession();
  if (!viewer) throw fault("SIGNED_OUT");
  if (viewer.id !== shown?.id) throw fault("SOMEONE_ELSE");
}

/** Someone who has signed out may be leaving a shared computer, so their drafts go out of sight too. */
export function showSignedOut(): void {
  checkShown = checksBegun;
  show(session.get().site, null);
  session.set({ ...session.get(), writer: null });
}

export function tellOtherTabs(event: "signed in" | "signed out"): void {
  browserStorage.set("session", { event, id: randomId() });
  browserStorage.set("session", null);
}

/** Makes the first check, and all later ones. */
export function watchSession(): void {
  const checkIfVisible = (): void => {
    if (!document.hidden) recheckSession();
  };
  setInterval(checkIfVisible, checkInterval);
  document.addEventListener("visibilitychange", checkIfVisible);
  addEventListener("focus", checkIfVisible);
  addEventListener("online", checkIfVisible);
  onOtherTabs("session", (news) => {
    if (!news) return;
    if ((news as { event: string }).event === "signed out") showSignedOut();
    else recheckSession();
  });

  let isDoubted = false;
  identity.doubt = () => {
    if (isDoubted) return;
    isDoubted = true;
    recheckSession();
    setTimeout(() => {
      isDoubted = false;
      recheckSession();
    }, rightsLag);
  };
  recheckSession();
}
