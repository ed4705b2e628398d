import { useSyncExternalStore } from "react";
import { forget, recall, stored, watch } from "./memory";

/** Shows what the playground fills in by itself, so that no request holds a surprise. */
export function Remembered() {
  const { token, ...ids } = recall(useSyncExternalStore(watch, stored));
  const names = [...(token ? ["your token"] : []), ...Object.keys(ids).map((name) => `$${name}`)];
  return (
    <p className="remembered">
      {token ? "Signed in, apart from the site." : "Not signed in, whoever you are on the site."} Sent unless you give your own: {names.join(", ")}
      <button type="button" className="graphiql-button" onClick={forget}>
        Forget
      </button>
    </p>
  );
}
