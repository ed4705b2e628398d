import { useLocation } from "react-router";
import { useSession, type Viewer } from "./session";

export type Role = Viewer["role"];

export const roles: readonly Role[] = ["MEMBER", "MODERATOR", "ADMIN"];

interface Rights {
  /** Signed in, and not banned. */
  mayWrite: boolean;
  /** Whether to offer a write: to a guest too, who is then led to sign in. */
  isInvited: boolean;
  isStaff: boolean;
  isAdmin: boolean;
  outranks: (role: Role) => boolean;
}

/** What to offer the viewer anywhere. For one post or board, its `viewerCan` fields say. */
export function useRights(): Rights {
  const { viewer } = useSession();
  const mayWrite = !!viewer && !viewer.banned;
  const outranks = (role: Role): boolean => mayWrite && roles.indexOf(viewer.role) > roles.indexOf(role);
  return {
    mayWrite, outranks,
    isInvited: mayWrite || viewer === null,
    isStaff: outranks("MEMBER"),
    isAdmin: outranks("MODERATOR"),
  };
}

/** The page to sign in or up on, set to come back here. A mailed link is not come back to, as its token must stay out of query strings. */
export function useSignInPath(page = "/sign-in"): string {
  const { pathname, search, hash } = useLocation();
  return /^\/(sign-|reset|confirm|goodbye)/.test(pathname) ? page + search : `${page}?${new URLSearchParams({ next: pathname + search + hash }).toString()}`;
}
