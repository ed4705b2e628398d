import { randomBytes } from "node:crypto";

export const password = "open the gate";

/** Tests share one site, so each names its own people and boards. */
export function unique(prefix: string): string {
  return prefix + randomBytes(4).toString("hex");
}

export interface Board {
  id: string;
  slug: string;
}

/** Sends an operation whose one root field is called `it`, and returns that field. */
export async function ask<Answer>(token: string | null, query: string, variables: object): Promise<Answer> {
  const response = await fetch(`${process.env.MADANG_TEST_SITE ?? ""}/graphql`, {
    method: "POST",
    headers: { "Content-Type": "application/json", ...(token && { Authorization: `Bearer ${token}` }) },
    body: JSON.stringify({ query, variables }),
  });
  const { data, errors } = (await response.json()) as { data: { it: Answer }; errors?: unknown };
  if (errors) throw new Error(`${query} failed: ${JSON.stringify(errors)}`);
  return data.it;
}

/** Someone who uses the API directly, to set a scene or to act while a browser watches. */
export class Member {
  private constructor(readonly id: string, readonly handle: string, readonly token: string) {}

  static signUp(prefix: string): Promise<Member> {
    return Member.enter("signUp(input: { handle: $handle, password: $password })", unique(prefix));
  }

  static signIn(handle: string): Promise<Member> {
    return Member.enter("signIn(handle: $handle, password: $password)", handle);
  }

  private static async enter(field: string, handle: string): Promise<Member> {
    const query = `mutation($handle: String!, $password: String!) { it: ${field} { token user { id } } }`;
    const { token, user } = await ask<{ token: string; user: { id: string } }>(null, query, { handle, password });
    return new Member(user.id, handle, token);
  }

  /** Runs a mutation that takes one input, and returns the ID of the entity in its payload. */
  private async write(mutation: string, entity: string, input: object): Promise<string> {
    const inputType = `${mutation.charAt(0).toUpperCase()}${mutation.slice(1)}Input`;
    const query = `mutation($input: ${inputType}!) { it: ${mutation}(input: $input) { made: ${entity} { id } } }`;
    return (await ask<{ made: { id: string } }>(this.token, query, { input })).made.id;
  }

  private async actOn(id: string, field: string): Promise<void> {
    await ask(this.token, `mutation($id: ID!) { it: ${field} { __typename } }`, { id });
  }

  async createBoard(settings: { name?: string; description?: string; maxCommentDepth?: number } = {}): Promise<Board> {
    const slug = unique("test-");
    return { slug, id: await this.write("createBoard", "board", { slug, name: slug, ...settings }) };
  }

  post(board: Board, title: string | null, body = "Some text.", images: string[] = []): Promise<string> {
    return this.write("createArticle", "article", { boardId: board.id, title, body, attachments: images.map((url) => ({ url })) });
  }

  /** Posts "Number 1" and so on, in order. */
  async postMany(board: Board, count: number): Promise<string[]> {
    const ids = [];
    for (let number = 1; number <= count; number++) ids.push(await this.post(board, `Number ${String(number)}`));
    return ids;
  }

  editArticle(id: string, body: string): Promise<string> {
    return this.write("updateArticle", "article", { id, body, expectedVersion: 1 });
  }

  retitle(id: string, title: string): Promise<string> {
    return this.write("updateArticle", "article", { id, title, expectedVersion: 1 });
  }

  updateBoard({ id }: Board, settings: { name?: string; description?: string }): Promise<string> {
    return this.write("updateBoard", "board", { id, ...settings });
  }

  /** Writes "Comment 1" and so on, in order. */
  async commentMany(article: string, count: number): Promise<string[]> {
    const ids = [];
    for (let number = 1; number <= count; number++) ids.push(await this.comment(article, `Comment ${String(number)}.`));
    return ids;
  }

  setBanned(other: Member, banned: boolean): Promise<void> {
    return this.actOn(other.id, `setUserBanned(userId: $id, banned: ${String(banned)})`);
  }

  unfollow(other: Member): Promise<void> {
    return this.actOn(other.id, "unfollowUser(userId: $id)");
  }

  async articlesOn({ slug }: Board): Promise<{ id: string; title: string | null; body: string; version: number }[]> {
    const query = "query($slug: String!) { it: board(slug: $slug) { articles { nodes { id title body version } } } }";
    return (await ask<{ articles: { nodes: [] } }>(this.token, query, { slug })).articles.nodes;
  }

  async commentsOn(id: string): Promise<{ id: string; body: string | null; depth: number }[]> {
    const query = "query($id: ID!) { it: article(id: $id) { comments { nodes { id body depth } } } }";
    return (await ask<{ comments: { nodes: [] } }>(this.token, query, { id })).comments.nodes;
  }

  profile(): Promise<{ displayName: string; bio: string | null; followingCount: number; banned: boolean }> {
    return ask(this.token, "{ it: viewer { displayName bio followingCount banned } }", {});
  }

  comment(articleId: string, body: string, parentId?: string): Promise<string> {
    return this.write("createComment", "comment", { articleId, body, parentId });
  }

  editComment(id: string, body: string, expectedVersion = 1): Promise<string> {
    return this.write("updateComment", "comment", { id, body, expectedVersion });
  }

  updateProfile(profile: { displayName?: string; bio?: string }): Promise<string> {
    return this.write("updateProfile", "user", profile);
  }

  async signOut(): Promise<void> {
    await ask(this.token, "mutation { it: signOut { __typename } }", {});
  }

  deleteArticle(id: string): Promise<void> {
    return this.actOn(id, "deleteArticle(id: $id)");
  }

  deleteComment(id: string): Promise<void> {
    return this.actOn(id, "deleteComment(id: $id)");
  }

  like(id: string): Promise<void> {
    return this.actOn(id, "likeArticle(articleId: $id)");
  }

  follow(other: Member): Promise<void> {
    return this.actOn(other.id, "followUser(userId: $id)");
  }

  makeModerator(other: Member): Promise<void> {
    return this.actOn(other.id, "setUserRole(userId: $id, role: MODERATOR)");
  }

  async followerCount(): Promise<number> {
    return (await ask<{ followerCount: number }>(this.token, "{ it: viewer { followerCount } }", {})).followerCount;
  }

  /** The newest titles on the home timeline, which is a moment behind posts and follows. */
  async timeline(): Promise<(string | null)[]> {
    const { nodes } = await ask<{ nodes: { title: string | null }[] }>(this.token, "{ it: homeTimeline(first: 100) { nodes { title } } }", {});
    return nodes.map(({ title }) => title);
  }
}
