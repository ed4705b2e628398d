import { createContext, use } from "react";
import { useLocation } from "react-router";
import { graphql, type ResultOf } from "./api/graphql";

export const SessionQuery = graphql(`
  query Session {
    site { name timeZone }
    viewer { id handle displayName bio role banned }
  }
`);

export type Viewer = NonNullable<ResultOf<typeof SessionQuery>["viewer"]>;
export type Role = Viewer["role"];

export interface Session {
  site: ResultOf<typeof SessionQuery>["site"];
  /** Null for a guest, and undefined if the server could not say. */
  viewer: Viewer | null | undefined;
  /** Starts over with an empty cache and a new socket, as whoever the cookie now names. */
  restart: () => void;
}

export const SessionContext = createContext<Session | null>(null);

export function useSession(): Session {
  const session = use(SessionContext);
  if (!session) throw new Error("there is no SessionProvider");
  return session;
}

export const roles: readonly Role[] = ["MEMBER", "MODERATOR", "ADMIN"];

export function outranks(viewer: Session["viewer"], role: Role): boolean {
  return !!viewer && roles.indexOf(viewer.role) > roles.indexOf(role);
}

export function mayDelete(viewer: Session["viewer"], author: { id: string } | null): boolean {
  return !!viewer && (viewer.id === author?.id || outranks(viewer, "MEMBER"));
}

/** The sign-in page, set to come back here. */
export function useSignInPath(): string {
  const { pathname, search } = useLocation();
  return pathname.startsWith("/sign-") ? `/sign-in${search}` : `/sign-in?${new URLSearchParams({ next: pathname + search }).toString()}`;
}

/** Trades a token for the HttpOnly cookie, or with null drops that. No script keeps the token. */
export async function setCookie(token: string | null): Promise<void> {
  const response = await fetch(
    "/session",
    token ? { method: "POST", headers: { "Content-Type": "application/json" }, body: JSON.stringify({ token }) } : { method: "DELETE" },
  );
  if (!response.ok) throw new Error(`/session answered ${response.statusText}`);
}
