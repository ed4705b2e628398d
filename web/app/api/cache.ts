import { type Cache, cacheExchange, type OptimisticMutationResolver, type UpdateResolver } from "@urql/exchange-graphcache";
import type { Exchange } from "urql";
import { graphql } from "./graphql";

/** Types that have no ID, and so live inside their parent. */
const embedded = [
  "Site", "Attachment", "PageInfo", "PageLinks", "HotList", "HotArticle", "ArticleCounts", "CommentChange",
  "ArticleConnection", "ArticlePage", "BoardConnection", "CommentPage", "TimelineConnection", "UserConnection",
];

const LikeState = graphql(`fragment LikeState on Article { id likeCount viewerHasLiked }`);
const Followers = graphql(`fragment FollowerCount on User { id followerCount }`);
const ViewerFollowing = graphql(`query ViewerFollowing { viewer { id followingCount } }`);
const counters = {
  likeCount: graphql(`fragment Likes on Article { id likeCount }`),
  commentCount: graphql(`fragment Comments on Article { id commentCount }`),
  viewCount: graphql(`fragment Views on Article { id viewCount }`),
};

type Counts = Record<keyof typeof counters, number | null> & { articleId: string; deleted: boolean };

export function createCache(): Exchange {
  return cacheExchange({
    keys: Object.fromEntries(embedded.map((type) => [type, () => null])),
    // The cache takes these back by itself if the mutation fails.
    optimistic: { likeArticle: assumeLiked(true), unlikeArticle: assumeLiked(false) },
    updates: {
      Subscription: {
        articleCounts: (result, _args, cache) => { applyCounts(cache, result.articleCounts as unknown as Counts); },
      },
      Mutation: {
        createBoard: (_result, _args, cache) => {
          for (const field of cache.inspectFields("Query")) {
            if (field.fieldName === "boards") cache.invalidate("Query", field.fieldKey);
          }
        },
        followUser: moveFollowCounts(1),
        unfollowUser: moveFollowCounts(-1),
        deleteArticle: (_result, args, cache) => { cache.invalidate({ __typename: "Article", id: args.id as string }); },
      },
    },
  });
}

function assumeLiked(liked: boolean): OptimisticMutationResolver {
  return (args, cache) => {
    const id = args.articleId as string;
    const count = cache.readFragment(LikeState, { __typename: "Article", id })?.likeCount ?? null;
    const likeCount = count === null ? null : Math.max(0, count + (liked ? 1 : -1));
    return { __typename: "LikePayload", article: { __typename: "Article", id, viewerHasLiked: liked, likeCount } };
  };
}

/** The server's counts move a moment after the follow, too late for the mutation's answer. */
function moveFollowCounts(by: number): UpdateResolver {
  return (result, args, cache) => {
    if (!(result.followUser ?? result.unfollowUser)) return;
    const id = args.userId as string;
    const followers = cache.readFragment(Followers, { __typename: "User", id })?.followerCount ?? null;
    if (followers !== null) cache.writeFragment(Followers, { id, followerCount: Math.max(0, followers + by) });
    cache.updateQuery({ query: ViewerFollowing }, (data) =>
      typeof data?.viewer?.followingCount === "number" ? { viewer: { ...data.viewer, followingCount: Math.max(0, data.viewer.followingCount + by) } } : null);
  };
}

function applyCounts(cache: Cache, counts: Counts): void {
  const id = counts.articleId;
  // A count is null during an outage, and the last known one is better than none.
  if (counts.likeCount !== null) cache.writeFragment(counters.likeCount, { id, likeCount: counts.likeCount });
  if (counts.commentCount !== null) cache.writeFragment(counters.commentCount, { id, commentCount: counts.commentCount });
  if (counts.viewCount !== null) cache.writeFragment(counters.viewCount, { id, viewCount: counts.viewCount });
}
