// What the site offers that it may also lack. It is read apart from the session, which every write waits for,
// so that a slow or missing service holds up nothing else.

import { graphql } from "../api/graphql";
import { reread, useLoaded } from "../api/read";
import { type Answer, request } from "../api/request";
import { browserStorage } from "../storage";
import { Store, useStore } from "../store";

// The viewer's avatar reaches the header through `facts`.
const FeaturesQuery = graphql(`query Features { site { logoUrl takesUploads searchable } viewer { id avatarUrl } }`);

interface Features {
  logoUrl?: string | null;
  /** Undefined until the server has said, as is `searchable`. */
  takesUploads?: boolean;
  searchable?: boolean;
}

const key = "features";
const rereadInterval = 60_000;

/** It begins as the last visit left it, so that the header does not change as it loads. */
const features = new Store<Features>(browserStorage.get(key) ?? {});

async function read(): Promise<Answer<unknown>> {
  const answer = await request(FeaturesQuery, {});
  const { logoUrl, takesUploads, searchable } = answer.data.site;
  const known = features.get();
  // Null comes from a service that is down. A button that comes and goes would explain less than its error does.
  features.set({ logoUrl, takesUploads: takesUploads ?? known.takesUploads, searchable: searchable ?? known.searchable });
  browserStorage.set(key, features.get());
  return answer;
}

/** For the layout, which is always on the screen. */
export function useWatchedFeatures(): void {
  useLoaded([key], read, { refetchInterval: rereadInterval });
}

export function rereadFeatures(): Promise<void> {
  return reread([key]);
}

export function useFeatures(): Features {
  return useStore(features);
}
