import assert from "node:assert/strict";
import { after, before, describe, test, type TestContext } from "node:test";

import { Api, type User, userPassword } from "../support/api.ts";
import { type Client, clients, Transcript } from "../support/clients.ts";
import { Madang } from "../support/madang.ts";
import { eventually } from "../support/wait.ts";

const run = (client: Client, query: string) => new Transcript(client, { query }).untilEnded();

const watchLikes = (client: Client, id: string) =>
  new Transcript(client, {
    query: "subscription ($id: ID!) { articleCounts(articleIds: [$id]) { likeCount } }",
    variables: { id },
  });

async function expectLikes(counts: Transcript, likeCount: number): Promise<void> {
  await eventually(() => {
    if (!counts.ended) assert.deepEqual(counts.data.at(-1), { articleCounts: { likeCount } });
  });
  assert.deepEqual({ ended: counts.ended, errors: counts.errors }, { ended: false, errors: [] });
}

for (const [library, createClient] of Object.entries(clients)) {
  describe(library, () => {
    const madang = new Madang();
    let api: Api, mina: User, boardId: string;

    before(async () => {
      await madang.start();
      const guest = new Api(madang.url);
      boardId = await guest.as(await guest.signInAsAdmin()).create("Board", { slug: "talk", name: "Talk" });
      mina = await guest.signUp("mina");
      api = guest.as(mina);
    });
    after(() => madang.remove());

    function connect(t: TestContext, token?: string): Client {
      const client = createClient(madang.url, token);
      t.after(() => client.dispose());
      return client;
    }

    async function post(): Promise<string> {
      const id = await api.create("Article", { boardId, body: "Hello" });
      await eventually(async () => {
        assert.deepEqual(await api.data(`{ article(id: "${id}") { id } }`), { article: { id } });
      });
      return id;
    }

    test("queries as a guest", async (t) => {
      const { data, errors } = await run(connect(t), "{ site { name } viewer { handle } }");
      assert.deepEqual({ data, errors }, { data: [{ site: { name: "Madang" }, viewer: null }], errors: [] });
    });

    test("signs in, and writes as that user", async (t) => {
      const signIn = await run(connect(t), `mutation { signIn(handle: "mina", password: "${userPassword}") { token } }`);
      const [session] = signIn.data as { signIn: { token: string } }[];
      const { data } = await run(
        connect(t, session?.signIn.token),
        `mutation { createArticle(input: { boardId: "${boardId}", body: "안녕" }) { article { body author { id } } } }`,
      );
      assert.deepEqual(data, [{ createArticle: { article: { body: "안녕", author: { id: mina.id } } } }]);
    });

    for (const [what, query, code] of [
      ["bad syntax", "{ site {", "BAD_USER_INPUT"],
      ["an unknown field", "{ nothing }", "BAD_USER_INPUT"],
      ["a guest's write", 'mutation { likeArticle(articleId: "x") { __typename } }', "UNAUTHENTICATED"],
      ["a subscription to nothing", "subscription { articleCounts(articleIds: []) { likeCount } }", "BAD_USER_INPUT"],
    ] as const) {
      test(`reports ${what}, and goes on`, async (t) => {
        const [client, id] = [connect(t), await post()];
        const counts = watchLikes(client, id);
        await expectLikes(counts, 0);
        assert.deepEqual((await run(client, query)).codes, [code]);
        await api.mutate(`likeArticle(articleId: "${id}")`);
        await expectLikes(counts, 1);
      });
    }

    test("gets comments with the subscriber's own fields from other subgraphs", async (t) => {
      const articleId = await post();
      await api.mutate(`likeArticle(articleId: "${articleId}")`);
      const changes = new Transcript(connect(t, mina.token), {
        query: `subscription { commentChanged(articleId: "${articleId}") { kind comment { author { handle } article { viewerHasLiked } } } }`,
      });
      // Neither protocol says when a subscription has begun, so write until one is heard.
      await eventually(async () => {
        await api.create("Comment", { articleId, body: "Anyone?" });
        assert.notEqual(changes.data.length, 0);
      });
      assert.deepEqual(changes.data[0], {
        commentChanged: { kind: "CREATED", comment: { author: { handle: "mina" }, article: { viewerHasLiked: true } } },
      });
    });

    for (const signal of ["SIGKILL", "SIGTERM"] as const) {
      test(`subscribes again by itself after ${signal}`, async (t) => {
        const id = await post();
        const counts = watchLikes(connect(t, mina.token), id);
        await expectLikes(counts, 0);

        await madang.stop(signal);
        await madang.start();
        await eventually(() => api.mutate(`likeArticle(articleId: "${id}")`));
        await expectLikes(counts, 1);
      });
    }
  });
}
