import type { ReactNode } from "react";
import { graphql, type ResultOf } from "../api/graphql";
import { FollowButton } from "./FollowButton";
import { Avatar, Person, UserLink } from "./person";

export const PersonSummary = graphql(`fragment PersonSummary on User { ...Person bio viewerFollows }`, [Person]);

export function PersonCard({ person, onChanged }: { person: ResultOf<typeof PersonSummary>; onChanged?: () => void }): ReactNode {
  return (
    <div className="person" data-place={person.id}>
      <Avatar user={person} />
      <div>
        <UserLink user={person} />
        {person.bio && <p className="bio" dir="auto">{person.bio}</p>}
      </div>
      <FollowButton user={person} onChanged={onChanged} />
    </div>
  );
}
