import { useState } from "react";
import { fault } from "../api/errors";
import { type Loaded, useLoaded } from "../api/read";
import type { Answer } from "../api/request";
import type { Saved } from "../drafts/sending";

/**
 * What an edit starts from, read afresh. It does not pass through `facts`, where a version could come from one
 * answer and the text from another.
 */
export function useSource<Source extends Saved>(id: string, load: () => Promise<Answer<Source | null>>): Loaded<Source | null> & { reread: () => Promise<Source> } {
  const query = useLoaded(["source", id], load, { fresh: true });
  const [latest, setLatest] = useState<Source>();
  const reread = async (): Promise<Source> => {
    const { data } = await load();
    if (!data) throw fault("GONE");
    setLatest(data);
    return data;
  };
  return { ...query, data: latest ?? query.data, reread };
}
