// The subgraphs decide who sees what, so a restricted board, and a held or hidden post, must stay out of sight behind any router.
import assert from "node:assert/strict";
import { after, before, describe, test } from "node:test";

import { type Router, startRouter } from "../apollo/router.ts";
import { Api, type User } from "../support/api.ts";
import { Madang } from "../support/madang.ts";
import { eventually } from "../support/wait.ts";

const madang = new Madang();
let router: Router, ours: Api, admin: User, mina: User, noa: User;
let board: string, articles: string[], comments: string[], open: string, openComment: string;
let withheld: { state: string; article: string; comment: string }[];

/** Writes an article that is on every list: with a view, a like and a liked comment. */
async function write(by: User, boardId: string): Promise<[article: string, comment: string]> {
  const api = ours.as(by);
  const articleId = await api.create("Article", { boardId, body: "text" });
  const commentId = await api.create("Comment", { articleId, body: "text" });
  for (const field of ["recordView", "likeArticle"]) await api.mutate(`${field}(articleId: "${articleId}")`);
  await api.mutate(`likeComment(commentId: "${commentId}")`);
  return [articleId, commentId];
}

/** Has an article and a comment of noa's hidden, and another two held by an edit, once the articles are on every list. */
async function withhold(boardId: string): Promise<void> {
  const [author, staff] = [ours.as(noa), ours.as(admin)];
  const post = async (state: string) => {
    const [article] = await write(noa, boardId);
    return { state, article, comment: await author.create("Comment", { articleId: open, body: "text" }) };
  };
  const [hidden, held] = [await post("HIDDEN"), await post("HELD")];
  withheld = [hidden, held];
  await eventually(async () => {
    for (const list of ["latestArticles { nodes { id } }", "homeTimeline { nodes { id } }", "hotArticles { nodes { article { id } } }"]) {
      const answer = JSON.stringify(await ours.as(mina).data(`{ ${list} }`));
      assert(withheld.every(({ article }) => answer.includes(article)), list);
    }
  });
  await staff.mutate(`updateSite(input: { reviewWords: ["casino"] })`);
  await author.mutate(`updateArticle(input: { id: "${held.article}", expectedVersion: 1, body: "casino" })`);
  await author.mutate(`updateComment(input: { id: "${held.comment}", expectedVersion: 1, body: "casino" })`);
  const action = await staff.act(`hidePosts(input: { postIds: ["${hidden.article}", "${hidden.comment}"], reason: "Off topic" })`);
  await eventually(async () => {
    assert.deepEqual(await staff.data(`{ moderationAction(id: "${action}") { finished } }`), { moderationAction: { finished: true } });
    for (const { article } of withheld) assert.deepEqual(await ours.data(`{ article(id: "${article}") { id } }`), { article: null });
  });
}

before(async () => {
  await madang.start();
  router = await startRouter(madang.subgraphs);
  ours = new Api(madang.url);
  [admin, mina, noa] = [await ours.signInAsAdmin(), await ours.signUp("mina"), await ours.signUp("noa")];
  const staff = ours.as(admin);
  for (const { id } of [admin, noa]) await ours.as(mina).mutate(`followUser(userId: "${id}")`);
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
  await withhold(talk);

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
    ...postLookups(articles, comments),
  ];
}

function postLookups(articleIds: string[], commentIds: string[]): string[] {
  return [
    ...articleIds.flatMap((id) => [
      `article(id: "${id}") { id viewCount }`,
      `article(id: "${id}") { viewerHasLiked comments { nodes { id } } }`,
      `article(id: "${id}") { hiddenReason revisions { body } }`,
      `node(id: "${id}") { id ... on Article { viewCount } }`,
    ]),
    ...commentIds.flatMap((id) => [`comment(id: "${id}") { id likeCount hiddenReason }`, `node(id: "${id}") { id ... on Comment { likeCount } }`]),
  ];
}

function postWrites(articleId: string, commentId: string): string[] {
  return [
    ...["likeArticle", "unlikeArticle", "recordView"].map((field) => `${field}(articleId: "${articleId}")`),
    ...["likeComment", "unlikeComment"].map((field) => `${field}(commentId: "${commentId}")`),
    ...[articleId, commentId].map((id) => `reportPost(input: { postId: "${id}", reason: SPAM })`),
    `updateArticle(input: { id: "${articleId}", expectedVersion: 1, body: "text" })`,
    `deleteArticle(id: "${articleId}")`,
    `createComment(input: { articleId: "${articleId}", body: "text" })`,
    `updateComment(input: { id: "${commentId}", expectedVersion: 1, body: "text" })`,
  ];
}

async function assertRefused(api: Api, code: string, fields: string[]): Promise<void> {
  for (const field of fields) {
    const { data, errors } = await api.send({ query: `mutation { done: ${field} { __typename } }` });
    assert.deepEqual([data, errors?.map(({ extensions }) => extensions?.code)], [{ done: null }, [code]], field);
  }
}

const idsIn = (data: unknown) => JSON.stringify(data).match(/(?<="id":")[^"]+|null/g);

for (const name of ["Apollo Gateway", "our gateway"]) {
  const api = (user?: User) => new Api(name === "our gateway" ? madang.url : router.url).as(user);

  describe(`a board for staff, behind ${name}`, () => {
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
      const writes = articles.flatMap((article, n) => postWrites(article, comments[n] ?? ""));
      const deletes = comments.map((id) => `deleteComment(id: "${id}")`);
      await assertRefused(api(mina), "NOT_FOUND", [`createArticle(input: { boardId: "${board}", body: "text" })`, ...writes, ...deletes]);
    });
  });

  describe(`a held or hidden post, behind ${name}`, () => {
    test("is whole for its author and staff, and takes no like or comment", async () => {
      const fields = "{ state body hiddenReason revisions { body } }";
      for (const user of [noa, admin]) {
        for (const { state, article, comment } of withheld) {
          const whole =
            state === "HELD"
              ? { state, body: "casino", hiddenReason: null, revisions: [{ body: "text" }] }
              : { state, body: "text", hiddenReason: "Off topic", revisions: [] };
          assert.deepEqual(await api(user).data(`{ article(id: "${article}") ${fields} comment(id: "${comment}") ${fields} }`), { article: whole, comment: whole });
          await assertRefused(api(user), "FORBIDDEN", [
            `likeArticle(articleId: "${article}")`,
            `likeComment(commentId: "${comment}")`,
            `createComment(input: { articleId: "${article}", body: "text" })`,
          ]);
        }
      }
    });

    test("does not exist for anyone else", async () => {
      for (const { article, comment } of withheld) {
        for (const user of [undefined, mina]) {
          for (const field of postLookups([article], [comment])) assert.deepEqual(await api(user).data(`{ found: ${field} }`), { found: null }, field);
        }
        await assertRefused(api(mina), "NOT_FOUND", postWrites(article, comment));
        // That is also the answer for someone else's comment that is deleted.
        await assertRefused(api(mina), "FORBIDDEN", [`deleteComment(id: "${comment}")`]);
      }
    });

    test("is in no list or count, even for its author and staff", async () => {
      const query = `{
        latestArticles { nodes { id } } hotArticles { nodes { article { id } } } board(slug: "talk") { articles { nodes { id } } }
        user(handle: "noa") { articles { nodes { id } } comments { nodes { id } } }
        article(id: "${open}") { commentCount comments { nodes { id } } topComments { nodes { id } } }
      }`;
      for (const user of [undefined, mina, noa, admin]) {
        await eventually(async () => {
          const answer = JSON.stringify(await api(user).data(query));
          assert.match(answer, /"commentCount":1,/);
          assert.match(answer, /"user":{"articles":{"nodes":\[\]},"comments":{"nodes":\[\]}}/);
          for (const id of withheld.flatMap(({ article, comment }) => [article, comment])) assert(!answer.includes(id), `${answer} has ${id}`);
        });
      }
    });
  });
}
