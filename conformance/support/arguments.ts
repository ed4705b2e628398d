import type { Api } from "./api.ts";
import type { Community } from "./community.ts";

/** The values to try for an argument, by `Type.field.argument` or else by the argument's name alone. */
export type ArgumentValues = Record<string, readonly (string | number | boolean | null)[] | undefined>;

/** Mostly values that name something, with a few that name nothing or are refused. */
export async function argumentValues(admin: Api, { users, boards, articles, commentIds }: Community): Promise<ArgumentValues> {
  const cursorsOf = async (query: string) => {
    const answer = JSON.stringify(await admin.data(query));
    const cursors = Array.from(answer.matchAll(/"(?:cursor|endCursor)":"([^"]+)"/g), ([, cursor]) => cursor ?? null);
    return [null, ...cursors];
  };
  const cursors = "(first: 3) { edges { cursor } }";
  const activeCursors = "(first: 3, order: ACTIVE) { edges { cursor } }";
  const timelineCursors = await cursorsOf(`{ homeTimeline${cursors} }`);
  const articleIds = articles.map(({ id }) => id);
  const { moderationLog } = await admin.data<{ moderationLog: { nodes: { id: string }[] } }>("{ moderationLog { nodes { id } } }");
  return {
    first: [1, 2, 2, 3, 3],
    order: ["NEWEST", "ACTIVE"],
    size: [1, 2, 3],
    page: [1, 1, 1, 2, 3],
    handle: [...users.map(({ handle }) => handle), "MINA", "nobody"],
    handlePrefix: [null, "", "MI", "nobody"],
    role: [null, "MEMBER", "ADMIN"],
    banned: [null, true, false],
    userId: [null, ...users.map(({ id }) => id), "no ID"],
    "Query.users.after": await cursorsOf(`{ users${cursors} }`),
    "Query.moderationQueue.after": await cursorsOf("{ moderationQueue(first: 1) { pageInfo { endCursor } } }"),
    "Query.moderationLog.after": await cursorsOf("{ moderationLog(first: 3) { pageInfo { endCursor } } }"),
    "Query.moderationAction.id": [...moderationLog.nodes.map(({ id }) => id), "no ID"],
    unreadOnly: [true, false],
    word: [...users.map(({ handle }) => `${handle}님`), "nobody"],
    "Query.notifications.after": await cursorsOf("{ notifications(first: 1) { pageInfo { endCursor } } }"),
    "Query.blockedUsers.after": await cursorsOf(`{ blockedUsers${cursors} }`),
    slug: [...boards.flatMap(({ slug }) => [slug, slug]), "nowhere"],
    boardId: [null, ...boards.map(({ id }) => id)],
    date: [null, null, new Date().toISOString().slice(0, 10), "2001-01-01"],
    body: ["  *padded*  ", 'a "quote", a \\ and\na line', "한글 🙂"],
    "Query.article.id": [...articleIds, "no ID"],
    "Query.comment.id": [...commentIds, ...articleIds.slice(0, 1)],
    "Query.articleOfComment.commentId": [...commentIds, "no ID"],
    "Board.articlesBeside.articleId": [...articleIds, "no ID"],
    "Query.search.query": ["bold", "quote", "comment", "제", "edited -bold", "nowhere", "-", ""],
    "Query.search.order": ["RELEVANCE", "NEWEST"],
    "Query.search.kind": [null, null, "ARTICLE", "COMMENT"],
    "Query.search.authorId": [null, null, ...users.map(({ id }) => id), "no ID"],
    "Query.search.after": [null, null, null, "no cursor"],
    oldUrl: ["/bbs/board.php?wr_id=7"],
    side: ["NEWER", "OLDER"],
    "Query.node.id": [...[...users, ...boards, ...users, ...boards].map(({ id }) => id), ...articleIds, ...commentIds, "no ID"],
    "Query.boards.after": [...(await cursorsOf(`{ boards${cursors} }`)), "no cursor"],
    "Query.homeTimeline.after": timelineCursors,
    "User.articles.after": timelineCursors,
    "User.followers.after": await cursorsOf(`{ viewer { followers${cursors} } }`),
    "User.following.after": await cursorsOf(`{ viewer { following${cursors} } }`),
    "Board.articles.after": await cursorsOf(`{ board(slug: "talk") { articles${cursors} active: articles${activeCursors} } }`),
    "Query.latestArticles.after": await cursorsOf(`{ latestArticles${cursors} active: latestArticles${activeCursors} }`),
    "User.comments.after": await cursorsOf(`{ viewer { comments${cursors} } }`),
    "Article.topComments.after": await cursorsOf(`{ hotArticles(first: 2) { nodes { article { topComments${cursors} } } } }`),
    "Comment.replies.after": await cursorsOf(`{ hotArticles(first: 2) { nodes { article { topComments { nodes { replies${cursors} } } } } } }`),
    "Article.comments.after": await cursorsOf(`{ hotArticles(first: 2) { nodes { article { comments${cursors} } } } }`),
  };
}
