import { fault, isInDoubt, reasonOf } from "../api/errors";
import { graphql } from "../api/graphql";
import { request } from "../api/request";
import { send } from "../api/write";
import { forgetBlocks } from "../people/blocks";
import { browserStorage } from "../storage";
import { checkSession, showSignedOut, tellOtherTabs } from "./session";

const SignIn = graphql(`mutation SignIn($handle: String!, $password: String!) { signIn(handle: $handle, password: $password) { token } }`);
const SignUp = graphql(`mutation SignUp($input: SignUpInput!) { signUp(input: $input) { token } }`);
const SignOut = graphql(`mutation SignOut { signOut { user { id } } }`);
const ChangePassword = graphql(`
  mutation ChangePassword($current: String!, $next: String!) { changePassword(currentPassword: $current, newPassword: $next) { user { id } } }
`);

interface Credentials {
  handle: string;
  password: string;
}

const cookieTimeout = 30_000;

export async function signIn(credentials: Credentials): Promise<void> {
  const { data } = await request(SignIn, credentials).catch((error: unknown) => {
    throw reasonOf(error) === "NO_ANSWER" ? fault("OFFLINE") : error;
  });
  await enter(data.signIn?.token);
}

export async function signUp(input: Credentials & { invite?: string; answer?: string }): Promise<void> {
  let token: string | null | undefined;
  try {
    token = (await request(SignUp, { input })).data.signUp?.token;
  } catch (error) {
    if (!isInDoubt(error) && !["TAKEN", "INVITE_NEEDED"].includes(reasonOf(error))) throw error;
    // This try, or an earlier one, may have made the account, used up the invite, and lost its answer. If so, the password opens it.
    token = await request(SignIn, { handle: input.handle, password: input.password }).then(({ data }) => data.signIn?.token, (second: unknown) => {
      throw isInDoubt(second) ? second : error;
    });
  }
  await enter(token);
}

/** Signs this browser in with a token that the server has just given. */
export async function enter(token: string | null | undefined): Promise<void> {
  await setCookie({ method: "POST", headers: { "Content-Type": "application/json" }, body: JSON.stringify({ token }) });
  if (!(await checkSession())) throw fault("COOKIE_REFUSED");
  tellOtherTabs("signed in");
}

/** The cookie is HttpOnly, and no script keeps the token. */
export async function setCookie(init: RequestInit): Promise<void> {
  const response = await fetch("/session", { ...init, signal: AbortSignal.timeout(cookieTimeout) }).catch(() => {
    throw fault("OFFLINE");
  });
  if (!response.ok) throw fault(response.status === 403 ? "ORIGIN_NOT_ALLOWED" : "OUTAGE");
}

export async function signOut(): Promise<void> {
  await send(SignOut, {}).catch((error: unknown) => {
    if (reasonOf(error) !== "SIGNED_OUT") throw error;
  });
  await setCookie({ method: "DELETE" });
  leave("/");
}

/** Takes a session that has ended out of sight, in every tab, and goes to a page. */
export function leave(path: string): void {
  forgetBlocks();
  // The playground keeps a token of its own, and whoever signs out expects to be out everywhere.
  const playground = browserStorage.get("playground");
  if (playground) browserStorage.set("playground", { ...playground, token: undefined });
  tellOtherTabs("signed out");
  // A full load leaves nothing of the user's in memory, but the browser may keep this page for Back.
  addEventListener("pagehide", showSignedOut, { once: true });
  location.assign(path);
}

/**
 * A change whose answer was lost may have replaced the current password. The form keeps such new passwords
 * in `inDoubt`, and they are tried in its place.
 */
export async function changePassword(current: string, next: string, inDoubt: Set<string>): Promise<void> {
  try {
    await send(ChangePassword, { current, next });
  } catch (error) {
    if (isInDoubt(error)) inDoubt.add(next);
    else if (reasonOf(error) !== "WRONG_PASSWORD") throw error;
    if (!(await changeFromAny([...inDoubt], next))) throw error;
  }
  inDoubt.clear();
}

async function changeFromAny(candidates: string[], next: string): Promise<boolean> {
  for (const current of candidates) {
    try {
      await send(ChangePassword, { current, next });
      return true;
    } catch (error) {
      if (reasonOf(error) !== "WRONG_PASSWORD") throw fault("NO_ANSWER");
    }
  }
  return false;
}
