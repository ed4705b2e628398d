import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import { after, before, test, type TestContext } from "node:test";

import { type ApolloClient, gql, type TypedDocumentNode } from "@apollo/client";
import { isAbstractType, isObjectType } from "graphql";
import WebSocket from "ws";

import { newCache, possibleTypes } from "../front-end/cache.ts";
import { connect } from "../front-end/client.ts";
import { watchCounts } from "../front-end/counts.ts";
import { explain } from "../front-end/errors.ts";
import { toggleLike } from "../front-end/like.ts";
import { type Article, showLatest } from "../front-end/list.ts";
import { Api, type User } from "../support/api.ts";
import { Madang } from "../support/madang.ts";
import { currentSchema } from "../support/schema.ts";
import { eventually } from "../support/wait.ts";

// Node 20 lacks the WebSocket that a browser has.
Object.assign(globalThis, { WebSocket });

const madang = new Madang();
const titles = Array.from({ length: 45 }, (_, n) => `article ${n}`);
let guest: Api, admin: User, mina: User, boardId: string;

before(async () => {
  await madang.start();
  guest = new Api(madang.url);
  [admin, mina] = [await guest.signInAsAdmin(), await guest.signUp("mina")];
  boardId = await guest.as(admin).create("Board", { slug: "talk", name: "Talk" });
  const ids = [];
  for (const title of titles) ids.push(await guest.as(admin).create("Article", { boardId, title, body: "text" }));
  await guest.as(admin).create("Comment", { articleId: ids[0], body: "This moves the oldest article up." });
  const top = (title?: string) => ({ nodes: [{ title }] });
  await eventually(async () => {
    const query = "{ newest: latestArticles(first: 100) { nodes { id } } active: latestArticles(first: 1, order: ACTIVE) { nodes { title } } }";
    const { newest, active } = await guest.data<{ newest: { nodes: unknown[] }; active: unknown }>(query);
    assert.deepEqual([newest.nodes.length, active], [titles.length, top(titles[0])]);
  });
});
after(() => madang.remove());

function open(t: TestContext, user?: User, onSessionEnded = () => undefined): ApolloClient {
  const client = connect(madang.url, user?.token ?? null, onSessionEnded);
  t.after(() => {
    client.stop();
  });
  return client;
}

/** A list as the page's code draws it, with every state that it has been in. */
async function draw(t: TestContext, client: ApolloClient, order: "NEWEST" | "ACTIVE" = "NEWEST") {
  const drawn: Article[][] = [];
  const { watching, loadMore } = showLatest(client, order, (articles) => drawn.push(articles));
  t.after(() => {
    watching.unsubscribe();
  });
  const row = (index: number) => {
    const article = drawn.at(-1)?.[index];
    assert(article, `row ${index} is not drawn`);
    return article;
  };
  const expectTitles = (want: unknown[]) =>
    eventually(() => {
      assert.deepEqual(drawn.at(-1)?.map(({ title }) => title), want);
    });
  const expectRow = (index: number, want: Partial<Article>) =>
    eventually(() => {
      assert.deepEqual(row(index), { ...row(index), ...want });
    });
  await eventually(() => row(0));
  return { drawn, row, loadMore, expectTitles, expectRow };
}

test("the page's code is the code that these tests run", () => {
  const folder = new URL("../front-end/", import.meta.url);
  const page = readFileSync(new URL("../../docs/front-end.md", import.meta.url), "utf8");
  assert.deepEqual(
    page.match(/(?<=^```ts\n)[^]*?(?=^```)/gm)?.sort(),
    readdirSync(folder).map((name) => `// ${name}\n${readFileSync(new URL(name, folder), "utf8")}`).sort(),
  );
});

test("the cache knows every interface and union, and what tells one list from another", () => {
  const types = Object.values(currentSchema.getTypeMap());
  const members = types.filter(isAbstractType).map((type) => [type.name, currentSchema.getPossibleTypes(type).map(String).sort()]);
  assert.deepEqual(possibleTypes, Object.fromEntries(members));

  const { policies } = newCache();
  let lists = 0;
  for (const type of types.filter(isObjectType)) {
    for (const { name, args } of Object.values(type.getFields()).filter((field) => policies.getReadFunction(type.name, field.name))) {
      const key = (given: Record<string, unknown>) => policies.getStoreFieldName({ typename: type.name, fieldName: name, args: given });
      for (const argument of args) {
        const isPaging = ["first", "after"].includes(argument.name);
        assert.equal(key({ [argument.name]: 1 }) === key({ [argument.name]: 2 }), isPaging, `${type.name}.${name}(${argument.name}:)`);
      }
      lists++;
    }
  }
  assert.equal(lists, 11, "a policy names a field that the schema lacks");
});

test("a fragment on an interface is read back from the cache", async (t) => {
  const client = open(t);
  const query: TypedDocumentNode<{ node: unknown }> = gql`{ node(id: "${boardId}") { ... on Node { id } } }`;
  await client.query({ query });
  assert.deepEqual(client.readQuery({ query }), { node: { __typename: "Board", id: boardId } });
});

test("pages join into one list for each order", async (t) => {
  const client = open(t);
  const [newest, active] = [await draw(t, client), await draw(t, client, "ACTIVE")];
  const newestFirst = titles.toReversed();
  for (const length of [20, 40, 45, 45]) {
    await newest.expectTitles(newestFirst.slice(0, length));
    await newest.loadMore();
  }
  await active.expectTitles([titles[0], ...newestFirst.slice(0, 19)]);
});

test("a like shows before the server answers, and ends at the server's count", async (t) => {
  const client = open(t, mina);
  const list = await draw(t, client);
  await guest.as(admin).mutate(`likeArticle(articleId: "${list.row(0).id}")`);

  await toggleLike(client, list.row(0));
  await list.expectRow(0, { likeCount: 2, viewerHasLiked: true });
  // The server never had a count of 1 with her like in it.
  assert(list.drawn.some(([top]) => top?.likeCount === 1 && top.viewerHasLiked));

  await toggleLike(client, list.row(0));
  await list.expectRow(0, { likeCount: 1, viewerHasLiked: false });
});

test("a refused like is taken back, and explained", async (t) => {
  const client = open(t);
  const list = await draw(t, client);
  const refusal = await toggleLike(client, list.row(1)).catch(explain);

  assert.equal(refusal?.text, "Please sign in.");
  await eventually(() => {
    assert(list.drawn.some((articles) => articles[1]?.viewerHasLiked));
  });
  await list.expectRow(1, { likeCount: 0, viewerHasLiked: false });
});

test("an error is shown by its reason, or else by its message", async (t) => {
  const mutation = gql`mutation ($input: CreateArticleInput!) { createArticle(input: $input) { __typename } }`;
  const post = (client: ApolloClient, input: object) => client.mutate({ mutation, variables: { input: { boardId, body: "text", ...input } } }).catch(explain);
  const client = open(t, mina);

  assert.deepEqual(await post(client, { title: "a".repeat(201) }), { text: "Please keep this to 200 characters.", field: "title" });
  assert.deepEqual(await post(client, { body: " " }), { text: "Please write something.", field: "body" });
  assert.deepEqual(await post(client, { boardId: "none" }), { text: "there is no such board", field: undefined });
  assert.deepEqual(explain(new TypeError("fetch failed")), { text: "The site cannot be reached." });
});

test("the front end hears that its session has ended, over HTTP and on the socket", async (t) => {
  const leaver = await guest.signUp("leaver");
  const onSessionEnded = t.mock.fn(() => undefined);
  const client = open(t, leaver, onSessionEnded);
  const list = await draw(t, client);
  assert.equal(onSessionEnded.mock.callCount(), 0);

  await guest.as(leaver).mutate("signOut");
  await list.loadMore();
  assert.equal(onSessionEnded.mock.callCount(), 1);
  const counts = watchCounts(client, [list.row(0).id]);
  t.after(() => {
    counts.unsubscribe();
  });
  await eventually(() => {
    assert(onSessionEnded.mock.callCount() > 1);
  });
});

test("live counts redraw the list, and a deleted article leaves it", async (t) => {
  const client = open(t, mina);
  const list = await draw(t, client);
  const { id } = list.row(2);
  const counts = watchCounts(client, [id, list.row(3).id]);
  t.after(() => {
    counts.unsubscribe();
  });

  await guest.as(admin).mutate(`likeArticle(articleId: "${id}")`);
  await list.expectRow(2, { likeCount: 1, commentCount: 0 });
  await guest.as(admin).create("Comment", { articleId: id, body: "text" });
  await list.expectRow(2, { likeCount: 1, commentCount: 1 });
  await guest.as(admin).mutate(`deleteArticle(id: "${id}")`);
  await list.expectTitles(titles.toReversed().slice(0, 20).toSpliced(2, 1));
});
