import type { ReactNode } from "react";
import { NavLink, useParams } from "react-router";
import { graphql, type ResultOf } from "../api/graphql";
import { usePageQuery } from "../api/query";
import { ArticleCards, ArticleSummary } from "../articles/ArticleList";
import { useLanguage, useText } from "../i18n";
import { FollowButton } from "../people/FollowButton";
import { Moderation } from "../people/Moderation";
import { Scroll } from "../ui/Scroll";
import { Gaps, Missing, useTitle } from "../ui/states";
import { Avatar, Person, profilePath, UserLink } from "../ui/user";

const ProfileQuery = graphql(`
  query Profile($handle: String!) {
    user(handle: $handle) { ...Person bio role banned createdAt followerCount followingCount viewerFollows }
  }
`, [Person]);

const Articles = graphql(`
  query ArticlesOf($handle: String!, $after: String) {
    user(handle: $handle) { id articles(after: $after) { nodes { ...ArticleSummary } pageInfo { hasNextPage endCursor } } }
  }
`, [ArticleSummary]);

const People = graphql(`
  fragment People on UserConnection { nodes { ...Person bio viewerFollows } pageInfo { hasNextPage endCursor } }
`, [Person]);
const lists = {
  followers: graphql(`
    query Followers($handle: String!, $after: String) { user(handle: $handle) { id people: followers(after: $after) { ...People } } }
  `, [People]),
  following: graphql(`
    query Following($handle: String!, $after: String) { user(handle: $handle) { id people: following(after: $after) { ...People } } }
  `, [People]),
};

type Tab = "articles" | keyof typeof lists;

export function ProfilePage({ tab }: { tab: Tab }): ReactNode {
  const { handle = "" } = useParams();
  return <Profile key={handle} handle={handle} tab={tab} />;
}

function Profile({ handle, tab }: { handle: string; tab: Tab }): ReactNode {
  const { t, language } = useLanguage();
  const query = usePageQuery(ProfileQuery, { handle });
  const user = query.data?.user;
  useTitle(user === null ? t.notFound : user?.displayName);
  if (!user) return <Missing query={query} />;
  const path = profilePath(user);
  return (
    <div className="narrow">
      <Gaps query={query} />
      <section className="panel profile">
        <header>
          <Avatar user={user} />
          <div>
            <h1><bdi>{user.displayName}</bdi></h1>
            <p className="meta">
              <bdi>@{user.handle}</bdi>
              <span>{t.joined(new Date(user.createdAt).toLocaleDateString(language, { dateStyle: "medium" }))}</span>
              {user.role !== "MEMBER" && <span className="tag">{t.roles[user.role]}</span>}
              {user.banned && <span className="tag">{t.banned}</span>}
            </p>
          </div>
          <FollowButton user={user} />
        </header>
        {user.bio && <p className="bio" dir="auto">{user.bio}</p>}
        <Moderation user={user} />
      </section>
      <div className="panel feed">
        <nav className="tabs" aria-label={t.profile}>
          <NavLink to={path} end>{t.articles}</NavLink>
          <NavLink to={`${path}/followers`}>{t.followers} <b>{user.followerCount ?? "–"}</b></NavLink>
          <NavLink to={`${path}/following`}>{t.following} <b>{user.followingCount ?? "–"}</b></NavLink>
        </nav>
        <ProfileList handle={handle} tab={tab} />
      </div>
    </div>
  );
}

function ProfileList({ handle, tab }: { handle: string; tab: Tab }): ReactNode {
  const t = useText();
  if (tab === "articles") {
    return (
      <Scroll query={Articles} variables={{ handle }} list={(data) => data.user?.articles} empty={t.noArticles}>
        {(articles) => <ArticleCards articles={articles} />}
      </Scroll>
    );
  }
  return (
    <Scroll query={lists[tab]} variables={{ handle }} list={(data) => data.user?.people} empty={t.nobody}>
      {(people) => people.map((person) => <PersonCard key={person.id} person={person} />)}
    </Scroll>
  );
}

function PersonCard({ person }: { person: NonNullable<ResultOf<typeof People>["nodes"][number]> }): ReactNode {
  return (
    <div className="card person">
      <Avatar user={person} />
      <div>
        <p className="meta"><UserLink user={person} /> <bdi>@{person.handle}</bdi></p>
        {person.bio && <p className="bio" dir="auto">{person.bio}</p>}
      </div>
      <FollowButton user={person} />
    </div>
  );
}
