import type { ReactNode } from "react";
import { Navigate } from "react-router";
import { graphql } from "../api/graphql";
import { useRead } from "../api/read";
import { Missing } from "../ui/states";
import { profilePath } from "./person";

const MentionedUser = graphql(`query MentionedUser($word: String!) { mentionedUser(word: $word) { id handle } }`);

/** For a profile's address that is nobody's handle. A mention links its whole word, which may run on, as `@봄날님` does. */
export function Mentioned({ word }: { word: string }): ReactNode {
  const query = useRead(MentionedUser, { word }, { fresh: true });
  const user = query.data?.mentionedUser;
  return user ? <Navigate to={profilePath(user)} replace /> : <Missing query={query} />;
}
