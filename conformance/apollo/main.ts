import { startRouter } from "./router.ts";
import { Subgraphs } from "./subgraphs.ts";

const [origin, port = "4000"] = process.argv.slice(2);
const secret = process.env.MADANG_SECRET;
if (!origin || !secret) {
  console.error("usage: MADANG_SECRET=... [MADANG_SESSION_CACHE_MS=1000] npm run apollo -- http://PRIVATE_HOST:PORT [PORT]");
  process.exit(2);
}
const sessionCacheMs = Number(process.env.MADANG_SESSION_CACHE_MS ?? 0);
const { url } = await startRouter(new Subgraphs(origin, secret), Number(port), sessionCacheMs);
console.log(`Apollo Gateway is running at ${url}`);
