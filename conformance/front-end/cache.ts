import { InMemoryCache } from "@apollo/client";
import { relayStylePagination } from "@apollo/client/utilities";

export const possibleTypes = {
  Node: ["Article", "Board", "Comment", "User"],
  Post: ["Article", "Comment"],
};

export function newCache(): InMemoryCache {
  const paged = relayStylePagination();
  const pagedByOrder = relayStylePagination(["order"]);
  return new InMemoryCache({
    possibleTypes,
    typePolicies: {
      Query: { fields: { latestArticles: pagedByOrder, boards: paged, homeTimeline: paged } },
      Board: { fields: { articles: pagedByOrder } },
      Article: { fields: { comments: paged, topComments: paged } },
      Comment: { fields: { replies: paged } },
      User: { fields: { articles: paged, comments: paged, followers: paged, following: paged } },
      Site: { keyFields: [] }, // There is only one, and it has no ID.
    },
  });
}
