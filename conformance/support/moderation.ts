import assert from "node:assert/strict";

import type { Api, User } from "./api.ts";
import type { Community } from "./community.ts";

const noCounts = { likeCount: 0, commentCount: 0, viewCount: 0 };

/** Gives every field of moderation something to show, and keeps the community's record of what guests see. */
export async function moderate(guest: Api, community: Community): Promise<void> {
  const { users, boards, articles, commentIds } = community;
  const [admin, , mina, junho, moderator] = users;
  const [busy, hidden, restored] = articles;
  const [talk, news] = boards;
  assert(admin && mina && junho && moderator && busy && hidden && restored && talk && news);
  const staff = guest.as(admin);
  const hide = (id: string) => staff.act(`hidePosts(input: { postIds: ["${id}"], reason: "Off <topic>" })`);
  const postOutOfSight = async (author: User, body: string) => {
    const id = await guest.as(author).create("Article", { boardId: talk.id, body });
    articles.push({ id, author, outOfSight: true, counts: noCounts });
  };
  const comment = async (author: User, body: string, parentId?: string) => {
    const id = await guest.as(author).create("Comment", { articleId: busy.id, parentId, body });
    commentIds.push(id);
    return id;
  };

  await staff.mutate(`setUserRole(userId: "${moderator.id}", role: MODERATOR)`);
  community.staff.push(moderator);
  await staff.mutate(`updateSite(input: { description: "A yard", rules: "Be *kind*.", reviewWords: ["casino"] })`);
  await staff.mutate("createInvite(uses: 3)");
  await postOutOfSight(mina, "A held casino");
  await comment(junho, "A held casino");

  const parent = await comment(mina, "Hidden above a reply");
  const reply = await comment(junho, "A draft", parent);
  busy.counts.commentCount++;
  await guest.as(junho).mutate(`updateComment(input: { id: "${reply}", expectedVersion: 1, body: "Edited" })`);
  await hide(parent);
  await hide(hidden.id);
  hidden.outOfSight = true;
  await staff.mutate(`undoModeration(id: "${await hide(restored.id)}")`);

  const spammer = await guest.signUp("spammer");
  users.push(spammer);
  await guest.as(spammer).mutate(`updateProfile(input: { displayName: "Buy now", bio: "Cheap" })`);
  await guest.as(spammer).mutate(`likeArticle(articleId: "${busy.id}")`);
  await postOutOfSight(spammer, "Spam");
  await comment(spammer, "Spam");
  await staff.act(`banUser(input: { userId: "${spammer.id}", reason: "Spam", until: "2100-01-01T00:00:00Z", hidePosts: true })`);

  for (const id of [busy.id, reply]) {
    await guest.as(mina).mutate(`reportPost(input: { postId: "${id}", reason: ABUSE, note: "\\"Rude\\"" })`);
    await guest.as(junho).mutate(`reportPost(input: { postId: "${id}", reason: OTHER })`);
  }
  const { board } = await staff.data<{ board: { id: string } }>(`{ board(slug: "general") { id } }`);
  await staff.mutate(`moveArticle(articleId: "${restored.id}", boardId: "${board.id}")`);
  for (const { id } of [busy, restored]) await staff.mutate(`setArticlePinned(articleId: "${id}", pinned: true)`);
  await staff.mutate(`setArticleLocked(articleId: "${busy.id}", locked: true)`);
  await staff.mutate(`updateBoard(input: { id: "${news.id}", writers: STAFF, archived: true, position: -1 })`);
}

/** Throws until the log and the queue have all that `moderate` did. */
export async function assertModerated(staff: Api): Promise<void> {
  const { moderationLog, moderationQueue } = await staff.data<{
    moderationLog: { nodes: { kind: string; finished: boolean }[] };
    moderationQueue: { nodes: { held: boolean; reportCount: number }[] };
  }>("{ moderationLog { nodes { kind finished } } moderationQueue { nodes { held reportCount } } }");
  const kinds = moderationLog.nodes.filter(({ finished }) => finished).map(({ kind }) => kind);
  assert.deepEqual(kinds.sort(), ["BAN", "BAN", "HIDE", "HIDE", "HIDE", "LOCK", "MOVE", "PIN", "PIN", "SET_ROLE"]);
  const [reported, held] = [{ held: false, reportCount: 2 }, { held: true, reportCount: 0 }];
  assert.deepEqual(moderationQueue.nodes, [reported, held, held, reported]);
}
