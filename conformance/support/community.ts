import assert from "node:assert/strict";

import type { Api, User } from "./api.ts";
import { assertModerated, moderate } from "./moderation.ts";
import type { Random } from "./random.ts";
import { eventually } from "./wait.ts";

interface Article {
  id: string;
  author: User;
  /** Deleted, held or hidden. */
  outOfSight: boolean;
  counts: { likeCount: number; commentCount: number; viewCount: number };
}

export interface Community {
  users: User[];
  staff: User[];
  boards: { id: string; slug: string }[];
  articles: Article[];
  commentIds: string[];
  follows: { follower: User; followed: User }[];
}

const articleCount = 18;

/** Writes a small site through the API, and returns once every read model has caught up. */
export async function writeCommunity(guest: Api, random: Random): Promise<Community> {
  const admin = await guest.signInAsAdmin();
  const banned = await guest.signUp("troll");
  const users = [admin, banned];
  for (const handle of ["mina", "준호", "Zoé"]) {
    const user = await guest.signUp(handle);
    await guest.as(user).mutate(`updateProfile(input: { displayName: "${handle} <3", bio: "I am \\"${handle}\\"" })`);
    users.push(user);
  }
  const community: Community = { users, staff: [admin], boards: [], articles: [], commentIds: [], follows: [] };

  for (const board of [{ slug: "talk", description: "Anything & everything" }, { slug: "news" }, { slug: "help" }]) {
    const id = await guest.as(admin).create("Board", { ...board, name: board.slug.toUpperCase() });
    community.boards.push({ id, slug: board.slug });
  }
  for (const follower of users) {
    for (const followed of users.filter((user) => user !== follower && random.percent(60))) {
      await guest.as(follower).mutate(`followUser(userId: "${followed.id}")`);
      community.follows.push({ follower, followed });
    }
  }
  for (let n = 0; n < articleCount; n++) {
    const article = await writeArticle(guest, random, community);
    await writeThread(guest, random, community, article);
    community.articles.push(article);
    if (n % 6 === 3) {
      await guest.as(article.author).mutate(`deleteArticle(id: "${article.id}")`);
      article.outOfSight = true;
    }
  }
  // Late comments on early articles make the ACTIVE order differ from NEWEST.
  for (const article of community.articles.slice(0, 3)) await writeThread(guest, random, community, article);
  await guest.as(admin).mutate(`setUserBanned(userId: "${banned.id}", banned: true)`);
  await moderate(guest, community);

  await eventually(() => assertModerated(guest.as(admin)));
  await eventually(() => assertSettled(guest, community));
  return community;
}

async function writeArticle(guest: Api, random: Random, { users, boards }: Community): Promise<Article> {
  const author = random.pick(users);
  const id = await guest.as(author).create("Article", {
    boardId: random.pick(boards).id,
    title: random.percent(80) ? `제목 ${random.between(1, 999)}` : null,
    body: `**Bold** <b>, "quotes", \\ and 🙂\n${random.between(1, 999)}`,
    attachments: random.percent(50) ? [{ url: "https://example.com/a.png", alt: "A" }, { url: "https://example.com/b.png" }] : [],
  });
  if (random.percent(30)) await guest.as(author).mutate(`updateArticle(input: { id: "${id}", expectedVersion: 1, body: "Edited" })`);

  const likers = users.filter(() => random.percent(50));
  const viewers = [undefined, ...users.filter(() => random.percent(50))];
  for (const user of likers) await guest.as(user).mutate(`likeArticle(articleId: "${id}")`);
  for (const user of viewers) await guest.as(user).mutate(`recordView(articleId: "${id}")`);
  return { id, author, outOfSight: false, counts: { likeCount: likers.length, commentCount: 0, viewCount: viewers.length } };
}

async function writeThread(guest: Api, random: Random, { users, commentIds }: Community, article: Article): Promise<void> {
  const write = async (author: User, parentId?: string) => {
    const id = await guest.as(author).create("Comment", { articleId: article.id, parentId, body: `_Comment_ ${commentIds.length}` });
    commentIds.push(id);
    article.counts.commentCount++;
    for (const user of users.filter(() => random.percent(30))) await guest.as(user).mutate(`likeComment(commentId: "${id}")`);
    return id;
  };
  for (let left = random.between(0, 2); left > 0; left--) {
    const author = random.pick(users);
    const parentId = await write(author);
    const replyId = await write(random.pick(users), parentId);
    if (random.percent(40)) await write(random.pick(users), random.pick([parentId, replyId]));
    if (random.percent(40)) {
      // Its reply keeps it as a placeholder.
      await guest.as(author).mutate(`deleteComment(id: "${parentId}")`);
      article.counts.commentCount--;
    }
  }
}

const sortedIds = (things: { id: string }[]) => things.map(({ id }) => id).sort();

interface List {
  nodes: { id: string }[];
}

/** Compares all that is derived from events with what was written. */
async function assertSettled(guest: Api, { users, articles, follows }: Community): Promise<void> {
  const live = articles.filter(({ outOfSight }) => !outOfSight);
  for (const { id, outOfSight, counts } of articles) {
    assert.deepEqual(await guest.data(`{ article(id: "${id}") { likeCount commentCount viewCount } }`), { article: outOfSight ? null : counts });
  }

  const { boards, hotArticles } = await guest.data<{
    boards: { nodes: { articleCount: number; articles: List }[] };
    hotArticles: { nodes: { score: number; article: { id: string } }[] };
  }>(`{
    boards(first: 5) { nodes { articleCount articles { nodes { id } } } }
    hotArticles(first: ${articleCount}) { nodes { score article { id } } }
  }`);
  assert.deepEqual(sortedIds(boards.nodes.flatMap((board) => board.articles.nodes)), sortedIds(live));
  for (const board of boards.nodes) assert.equal(board.articleCount, board.articles.nodes.length);
  assert.deepEqual(
    new Map(hotArticles.nodes.map(({ article, score }) => [article.id, score])),
    new Map(live.map(({ id, counts }) => [id, 3 * counts.likeCount + 2 * counts.commentCount + counts.viewCount])),
  );

  await assertOrders(guest, live);

  for (const user of users) {
    const { viewer, homeTimeline } = await guest.as(user).data<{
      viewer: { followerCount: number; followers: List; articles: List };
      homeTimeline: List;
    }>("{ viewer { followerCount followers { nodes { id } } articles { nodes { id } } } homeTimeline { nodes { id } } }");
    const followers = follows.filter(({ followed }) => followed === user).map(({ follower }) => follower);
    const read = [user, ...follows.filter(({ follower }) => follower === user).map(({ followed }) => followed)];
    assert.equal(viewer.followerCount, followers.length);
    assert.deepEqual(sortedIds(viewer.followers.nodes), sortedIds(followers));
    assert.deepEqual(sortedIds(viewer.articles.nodes), sortedIds(live.filter(({ author }) => author === user)));
    assert.deepEqual(sortedIds(homeTimeline.nodes), sortedIds(live.filter(({ author }) => read.includes(author))));
  }
}

async function assertOrders(guest: Api, live: Article[]): Promise<void> {
  interface Dated {
    createdAt: string;
  }
  const { newest, active } = await guest.data<{
    newest: List;
    active: { nodes: (Dated & { id: string; comments: { nodes: (Dated & { deleted: boolean })[] } })[] };
  }>(`{
    newest: latestArticles { nodes { id } }
    active: latestArticles(order: ACTIVE) { nodes { id createdAt comments { nodes { createdAt deleted } } } }
  }`);
  assert.deepEqual(newest.nodes, live.map(({ id }) => ({ id })).reverse());
  assert.deepEqual(sortedIds(active.nodes), sortedIds(live));
  const times = active.nodes.map((article) =>
    Math.max(...[article, ...article.comments.nodes.filter(({ deleted }) => !deleted)].map(({ createdAt }) => Date.parse(createdAt))),
  );
  assert.deepEqual(times, times.toSorted((a, b) => b - a));
}
