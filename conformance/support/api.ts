import assert from "node:assert/strict";

import type { FormattedExecutionResult } from "graphql";

import { adminPassword } from "./madang.ts";
import { patienceMs } from "./wait.ts";

export interface Operation {
  query: string;
  variables?: Record<string, unknown>;
}

export interface User {
  id: string;
  handle: string;
  token: string;
}

export const userPassword = "a user's password";

export function authorization(token?: string): Record<string, string> {
  return token ? { authorization: `Bearer ${token}` } : {};
}

/** A plain HTTP client, with the writes that tests set their scenes with. */
export class Api {
  constructor(
    private readonly url: string,
    private readonly token?: string,
  ) {}

  as(user?: User): Api {
    return new Api(this.url, user?.token);
  }

  async send(operation: Operation): Promise<FormattedExecutionResult> {
    const response = await fetch(this.url, {
      method: "POST",
      headers: { "content-type": "application/json", ...authorization(this.token) },
      body: JSON.stringify(operation),
      signal: AbortSignal.timeout(patienceMs),
    });
    return (await response.json()) as FormattedExecutionResult;
  }

  /** The data of an operation that must succeed. */
  async data<T>(query: string, variables?: Record<string, unknown>): Promise<T> {
    const { data, errors } = await this.send({ query, variables });
    assert.equal(errors, undefined, `${query}: ${JSON.stringify(errors)}`);
    return data as T;
  }

  signUp(handle: string): Promise<User> {
    return this.openSession(handle, `signUp(input: { handle: "${handle}", password: "${userPassword}" })`);
  }

  signInAsAdmin(): Promise<User> {
    return this.openSession("admin", `signIn(handle: "admin", password: "${adminPassword}")`);
  }

  /** Returns the new thing's ID. */
  async create(type: "Board" | "Article" | "Comment", input: object): Promise<string> {
    const { payload } = await this.data<{ payload: { created: { id: string } } }>(
      `mutation ($input: Create${type}Input!) { payload: create${type}(input: $input) { created: ${type.toLowerCase()} { id } } }`,
      { input },
    );
    return payload.created.id;
  }

  /** Runs one mutation field, such as `likeArticle(articleId: "x")`, for its effect. */
  async mutate(field: string): Promise<void> {
    await this.data(`mutation { ${field} { __typename } }`);
  }

  /** Runs a mutation of staff, such as `hidePosts`, and returns the ID of its entry in the log. */
  async act(field: string): Promise<string> {
    return (await this.data<{ done: { action: { id: string } } }>(`mutation { done: ${field} { action { id } } }`)).done.action.id;
  }

  private async openSession(handle: string, field: string): Promise<User> {
    const { session } = await this.data<{ session: { token: string; user: { id: string } } }>(
      `mutation { session: ${field} { token user { id } } }`,
    );
    return { id: session.user.id, handle, token: session.token };
  }
}
