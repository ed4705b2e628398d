import type { ReactNode } from "react";
import { Link, useParams } from "react-router";
import { useCurrent } from "../api/facts";
import { graphql } from "../api/graphql";
import { useRead } from "../api/read";
import { part, request } from "../api/request";
import { ArticleCards } from "../articles/ArticleCards";
import { WholeArticle } from "../articles/operations";
import { CommentCard, CommentInList } from "../comments/CommentCard";
import { useLanguage, useText } from "../i18n";
import { Scroll } from "../lists/Scroll";
import { useScroll } from "../lists/useScroll";
import { UserMenu } from "../moderation/menus";
import { BanNotice } from "../moderation/notices";
import { BlockButton } from "../people/BlockButton";
import { FollowButton } from "../people/FollowButton";
import { Mentioned } from "../people/Mentioned";
import { Avatar, Person, profilePath, StaffBadge } from "../people/person";
import { PersonCard, PersonSummary } from "../people/PersonCard";
import { useRights } from "../session/rights";
import { useSession } from "../session/session";
import { hueOf } from "../ui/hue";
import { Empty, Gaps, Missing, useTitle } from "../ui/states";
import { TabLinks } from "../ui/TabLinks";

const ProfileQuery = graphql(`
  query Profile($handle: String!) { user(handle: $handle) { ...Person bio banned createdAt followerCount followingCount viewerFollows } }
`, [Person]);

const ArticlesOf = graphql(`
  query ArticlesOf($handle: String!, $after: String) {
    user(handle: $handle) { id articles(after: $after) { nodes { ...WholeArticle } pageInfo { hasNextPage endCursor } } }
  }
`, [WholeArticle]);

const CommentsOf = graphql(`
  query CommentsOf($handle: String!, $after: String) {
    user(handle: $handle) { id comments(after: $after) { nodes { ...CommentInList } pageInfo { hasNextPage endCursor } } }
  }
`, [CommentInList]);

const People = graphql(`fragment People on UserConnection { nodes { ...PersonSummary } pageInfo { hasNextPage endCursor } }`, [PersonSummary]);
const peopleQueries = {
  followers: graphql(`
    query Followers($handle: String!, $after: String) { user(handle: $handle) { id people: followers(after: $after) { ...People } } }
  `, [People]),
  following: graphql(`
    query Following($handle: String!, $after: String) { user(handle: $handle) { id people: following(after: $after) { ...People } } }
  `, [People]),
};

type Tab = "articles" | "comments" | keyof typeof peopleQueries;

export function ProfilePage({ tab }: { tab: Tab }): ReactNode {
  const { handle = "" } = useParams();
  return <Profile key={handle} handle={handle} tab={tab} />;
}

function Profile({ handle, tab }: { handle: string; tab: Tab }): ReactNode {
  const { t, language } = useLanguage();
  const { viewer } = useSession();
  const { mayWrite } = useRights();
  const query = useRead(ProfileQuery, { handle });
  const user = useCurrent(query.data?.user);
  useTitle(user === null ? t.notFound : user?.displayName);
  if (user === null && !query.error) return <Mentioned word={handle} />;
  if (!user) return <Missing query={query} />;
  const counts: Partial<Record<Tab, number | null>> = { followers: user.followerCount, following: user.followingCount };
  const tabs = (["articles", "comments", "followers", "following"] as const).map((name) => ({
    to: profilePath(user) + (name === "articles" ? "" : `/${name}`),
    label: <>{t[name]}{name in counts && <> <span className="quantity">{counts[name] ?? "–"}</span></>}</>,
    isCurrent: name === tab,
  }));
  return (
    <>
      <Gaps query={query} />
      <section className="panel padded stack profile" style={hueOf(user.handle)}>
        <header>
          <Avatar user={user} />
          <div className="buttons">
            {mayWrite && viewer?.id === user.id ? <Link className="button" to="/settings">{t.editProfile}</Link> : <FollowButton user={user} />}
            <BlockButton user={user} onChanged={query.reload} />
            <UserMenu user={user} />
          </div>
        </header>
        <div>
          <h1><bdi>{user.displayName}</bdi></h1>
          <p className="meta">
            <span>@<bdi>{user.handle}</bdi></span>
            <StaffBadge role={user.role} />
            {user.banned && <span className="tag">{t.banned}</span>}
            <span>{t.joined(new Date(user.createdAt).toLocaleDateString(language, { dateStyle: "medium" }))}</span>
          </p>
        </div>
        {user.bio && <p className="bio" dir="auto">{user.bio}</p>}
        {user.banned && viewer?.id !== user.id && <BanNotice handle={user.handle} />}
      </section>
      <div className="panel">
        <TabLinks label={t.profile} tabs={tabs} />
        {tab === "articles" && <Articles handle={user.handle} />}
        {tab === "comments" && <Comments handle={user.handle} />}
        {(tab === "followers" || tab === "following") && <Follows handle={user.handle} tab={tab} onChanged={viewer?.id === user.id ? query.reload : undefined} />}
      </div>
    </>
  );
}

function Articles({ handle }: { handle: string }): ReactNode {
  const t = useText();
  const list = useScroll(`articles ${handle}`, async (after) => part(await request(ArticlesOf, { handle, after }), (data) => data.user?.articles));
  return <Scroll list={list} empty={<Empty title={t.noArticles} />}>{(articles) => <ArticleCards articles={articles} reload={list.reload} />}</Scroll>;
}

function Comments({ handle }: { handle: string }): ReactNode {
  const t = useText();
  const list = useScroll(`comments ${handle}`, async (after) => part(await request(CommentsOf, { handle, after }), (data) => data.user?.comments));
  return <Scroll list={list} empty={<Empty title={t.noComments} />}>{(comments) => comments.map((comment) => <CommentCard key={comment.id} comment={comment} />)}</Scroll>;
}

function Follows({ handle, tab, onChanged }: { handle: string; tab: keyof typeof peopleQueries; onChanged?: () => void }): ReactNode {
  const t = useText();
  const list = useScroll(`${tab} ${handle}`, async (after) => part(await request(peopleQueries[tab], { handle, after }), (data) => data.user?.people));
  return <Scroll list={list} empty={<Empty title={t.nobody} />}>{(people) => people.map((person) => <PersonCard key={person.id} person={person} onChanged={onChanged} />)}</Scroll>;
}
