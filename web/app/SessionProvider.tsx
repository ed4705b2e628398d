import { type ReactNode, useState } from "react";
import { Provider, useQuery } from "urql";
import { createApi } from "./api/client";
import { SessionContext, SessionQuery } from "./session";
import { Loading } from "./ui/states";

// With the account service down, the rest of the site still shows.
const unknownSite = { name: "Madang", timeZone: "UTC" };

export function SessionProvider({ children }: { children: ReactNode }): ReactNode {
  const [api, setApi] = useState(() => ({ ...createApi(), generation: 0 }));
  const restart = (): void => {
    api.dispose();
    setApi({ ...createApi(), generation: api.generation + 1 });
  };
  return (
    <Provider value={api.client} key={api.generation}>
      <Identified restart={restart}>{children}</Identified>
    </Provider>
  );
}

function Identified({ restart, children }: { restart: () => void; children: ReactNode }): ReactNode {
  const [{ data, error }] = useQuery({ query: SessionQuery });
  if (!data && !error) return <Loading />;
  const viewer = data?.viewer ?? (error ? undefined : null);
  return <SessionContext value={{ site: data?.site ?? unknownSite, viewer, restart }}>{children}</SessionContext>;
}
