// What staff have done to a post or a user. Each reason is read only where it is shown.

import type { ReactNode } from "react";
import { graphql } from "../api/graphql";
import { useRead } from "../api/read";
import { useLanguage, useText } from "../i18n";
import { Notice } from "../ui/states";
import { dateAndTime } from "../ui/Time";
import type { PostState } from "./post";

const HiddenReason = graphql(`
  query HiddenReason($id: ID!) { node(id: $id) { __typename ... on Article { hiddenReason } ... on Comment { hiddenReason } } }
`);
const BanOf = graphql(`query BanOf($handle: String!) { user(handle: $handle) { ban { reason until } } }`);

/** A ban can be followed by another, with no moment between them. */
const banInterval = 60_000;

export function WithheldNotice({ post }: { post: { id: string; state: PostState } }): ReactNode {
  const t = useText();
  if (post.state === "HELD") return <Notice>{t.postIsHeld}</Notice>;
  return post.state === "HIDDEN" && <HiddenNotice id={post.id} />;
}

function HiddenNotice({ id }: { id: string }): ReactNode {
  const t = useText();
  const node = useRead(HiddenReason, { id }, { fresh: true }).data?.node;
  return <Notice>{t.postIsHidden} <Reason text={node && "hiddenReason" in node ? node.hiddenReason : null} /></Notice>;
}

export function Reason({ text }: { text: string | null | undefined }): ReactNode {
  const t = useText();
  return text && <>{t.reasonIs} <bdi className="reason">{text}</bdi></>;
}

/** Until when, and why. */
export function BanTerms({ ban }: { ban: { reason: string | null; until: string | null } }): ReactNode {
  const { t, language } = useLanguage();
  const end = ban.until && dateAndTime(ban.until, language);
  return <>{end ? t.banEnds(end) : t.banHasNoEnd} <Reason text={ban.reason} /></>;
}

/** For the banned user, and for staff. The terms follow its children. */
export function BanNotice({ handle, children }: { handle: string; children?: ReactNode }): ReactNode {
  const ban = useRead(BanOf, { handle }, { fresh: true, refetchInterval: banInterval }).data?.user?.ban;
  return (children ?? ban) && <Notice>{children} {ban && <BanTerms ban={ban} />}</Notice>;
}
