import { type ReactNode, useEffect } from "react";
import { graphql } from "../api/graphql";
import { part, request } from "../api/request";
import { Scroll } from "../lists/Scroll";
import { useScroll } from "../lists/useScroll";
import { BlockButton } from "../people/BlockButton";
import { rereadBlocks } from "../people/blocks";
import { Avatar, Person, UserLink } from "../people/person";
import { Empty } from "../ui/states";
import { useAccountText } from "./text";

const BlockedUsers = graphql(`
  query BlockedUsers($after: String) { blockedUsers(after: $after) { nodes { ...Person } pageInfo { hasNextPage endCursor } } }
`, [Person]);

/** Someone who is unblocked stays on the page, so that a slip can be taken back. */
export function BlockedPage(): ReactNode {
  const a = useAccountText();
  const list = useScroll("blocked", async (after) => part(await request(BlockedUsers, { after }), (data) => data.blockedUsers));
  // The buttons must know of every block that the list does.
  useEffect(rereadBlocks, []);
  return (
    <section className="panel" aria-labelledby="blocked">
      <h2 id="blocked" className="panel-heading">{a.blockedUsers}</h2>
      <p className="explanation">{a.blockedText}</p>
      <Scroll list={list} empty={<Empty title={a.nobodyBlocked} />}>
        {(people) => people.map((person) => (
          <div key={person.id} className="person" data-place={person.id}>
            <Avatar user={person} />
            <div><UserLink user={person} /></div>
            <BlockButton user={person} />
          </div>
        ))}
      </Scroll>
    </section>
  );
}
