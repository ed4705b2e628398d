// The subgraphs decide who sees what, so a restricted board must stay out of sight behind any router.
import assert from "node:assert/strict";
import { after, before, describe, test } from "node:test";

import { type Router, startRouter } from "../apollo/router.ts";
import { Api, type User } from "../support/api.ts";
import { Madang } from "../support/madang.ts";
import { eventually } from "../support/wait.ts";

const madang = new Madang();
let router: Router, ours: Api, admin: User, mina: User;
let board: string, articles: string[], comments: string[], open: string, openComment: string;

/** Writes an article that is on every list: with a view, a like and a liked comment. */
async function write(by: User, boardId: string): Promise<[article: string, comment: string]> {
  const api = ours.as(by);
  const articleId = await api.create("Article", { boardId, body: "text" });
  const commentId = await api.create("Comment", { articleId, body: "text" });
  for (const field of ["recordView", "likeArticle"]) await api.mutate(`${field}(articleId: "${articleId}")`);
  await api.mutate(`likeComment(commentId: "${commentId}")`);
  return [articleId, commentId];
}

before(async () => {
  await madang.start();
  router = await startRouter(madang.subgraphs);
  ours = new Api(madang.url);
  [admin, mina] = [await ours.signInAsAdmin(), await ours.signUp("mina")];
  const staff = ours.as(admin);
  await ours.as(mina).mutate(`followUser(userId: "${admin.id}")`);
  const talk = await staff.create("Board", { slug: "talk", name: "Talk" });
  [open, openComment] = await write(admin, talk);

  // There are three ways onto the board: before it was restricted, after, and by a move.
  board = await staff.create("Board", { slug: "staff", name: "Staff" });
  const written = [await write(admin, board)];
  await staff.mutate(`updateBoard(input: { id: "${board}", readers: STAFF })`);
  const moved = await write(admin, talk);
  await staff.mutate(`moveArticle(articleId: "${moved[0]}", boardId: "${board}")`);
  written.push(moved, await write(admin, board));
  [articles, comments] = [written.map(([article]) => article), written.map(([, comment]) => comment)];

  await eventually(async () => {
    for (const [query, want] of lists(100)) {
      const answer = JSON.stringify(await staff.data(query));
      for (const id of want === open ? articles : comments) assert(answer.includes(id), `${query} lacks ${id}`);
    }
    const counts = await staff.data(`{ talk: board(slug: "talk") { articleCount } staff: board(slug: "staff") { articleCount } }`);
    assert.deepEqual(counts, { talk: { articleCount: 1 }, staff: { articleCount: 3 } });
  });
});
after(async () => {
  await router.stop();
  await madang.remove();
});

/** The lists that span boards, each with the one thing in it that anyone may see. Only `id` is selected, so no owner is asked. */
function lists(first: number): [query: string, visible: string][] {
  return [
    [`{ latestArticles(first: ${first}) { nodes { id } } }`, open],
    [`{ latestArticles(first: ${first}, order: ACTIVE) { edges { node { id } } } }`, open],
    [`{ hotArticles(first: ${first}) { nodes { article { id } } } }`, open],
    [`{ user(handle: "admin") { articles(first: ${first}) { nodes { id } } } }`, open],
    [`{ user(handle: "admin") { comments(first: ${first}) { nodes { id } } } }`, openComment],
    [`{ homeTimeline(first: ${first}) { nodes { id } } }`, open],
  ];
}

/** Fields that name one restricted thing. */
function lookups(): string[] {
  return [
    `board(slug: "staff") { articleCount }`,
    `node(id: "${board}") { id }`,
    `hotArticles(boardId: "${board}") { nodes { score } }`,
    ...articles.flatMap((id) => [
      `article(id: "${id}") { id viewCount }`,
      `article(id: "${id}") { viewerHasLiked comments { nodes { id } } }`,
      `node(id: "${id}") { id ... on Article { viewCount } }`,
    ]),
    ...comments.flatMap((id) => [`comment(id: "${id}") { id likeCount }`, `node(id: "${id}") { id ... on Comment { likeCount } }`]),
  ];
}

const idsIn = (data: unknown) => JSON.stringify(data).match(/(?<="id":")[^"]+|null/g);

for (const name of ["Apollo Gateway", "our gateway"]) {
  describe(`a board for staff, behind ${name}`, () => {
    const api = (user?: User) => new Api(name === "our gateway" ? madang.url : router.url).as(user);

    test("is there for staff", async () => {
      for (const field of lookups()) assert.notEqual((await api(admin).data<{ found: unknown }>(`{ found: ${field} }`)).found, null, field);
    });

    test("cannot be looked up by anyone else", async () => {
      for (const user of [undefined, mina]) {
        for (const field of lookups()) assert.deepEqual(await api(user).data(`{ found: ${field} }`), { found: null }, field);
      }
    });

    test("is in no list or count, and leaves no gap in a page", async () => {
      for (const user of [undefined, mina]) {
        for (const [query, visible] of [...lists(1), ...lists(100)].filter(([query]) => user ?? !query.includes("homeTimeline"))) {
          await eventually(async () => {
            assert.deepEqual(idsIn(await api(user).data(query)), [visible], query);
          });
        }
        const only = { nodes: [{ id: open }] };
        assert.deepEqual(
          await api(user).data(`{
            boards { nodes { slug articleCount } }
            board(slug: "talk") { articles { nodes { id } } active: articles(order: ACTIVE) { nodes { id } } articlePage { nodes { id } } }
          }`),
          {
            boards: { nodes: [{ slug: "general", articleCount: 0 }, { slug: "talk", articleCount: 1 }] },
            board: { articles: only, active: only, articlePage: only },
          },
        );
      }
    });

    test("answers a member's writes as if it did not exist", async () => {
      const writes = (articleId: string, commentId: string, boardId: string) => [
        ...["likeArticle", "unlikeArticle", "recordView"].map((field) => `${field}(articleId: "${articleId}")`),
        ...["likeComment", "unlikeComment"].map((field) => `${field}(commentId: "${commentId}")`),
        `createArticle(input: { boardId: "${boardId}", body: "text" })`,
        `updateArticle(input: { id: "${articleId}", expectedVersion: 1, body: "text" })`,
        `deleteArticle(id: "${articleId}")`,
        `createComment(input: { articleId: "${articleId}", body: "text" })`,
        `updateComment(input: { id: "${commentId}", expectedVersion: 1, body: "text" })`,
        `deleteComment(id: "${commentId}")`,
      ];
      for (const field of articles.flatMap((article, n) => writes(article, comments[n] ?? "", board))) {
        const { data, errors } = await api(mina).send({ query: `mutation { done: ${field} { __typename } }` });
        assert.deepEqual([data, errors?.map(({ extensions }) => extensions?.code)], [{ done: null }, ["NOT_FOUND"]], field);
      }
    });
  });
}
