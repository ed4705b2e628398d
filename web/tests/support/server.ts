import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import type { Readable } from "node:stream";
import { password } from "./member";
import { publicUrl, startMailServer } from "./smtp";

/** Starts one demo site for the whole run, and returns what stops it. Only its rate limits are off. */
export default async function startSite(): Promise<() => Promise<void>> {
  const folder = mkdtempSync(join(tmpdir(), "madang-web-"));
  process.once("exit", () => { rmSync(folder, { recursive: true, force: true }); });
  process.env.MADANG_TEST_MAILBOX = join(folder, "mailbox");
  const mail = [`--smtp=${await startMailServer(process.env.MADANG_TEST_MAILBOX)}`, "--mail-from=noreply@madang.example", `--public-url=${publicUrl}`];
  process.env.MADANG_BIN ??= build(folder);
  const server = spawn(
    process.env.MADANG_BIN,
    ["serve", "--demo", "--listen=127.0.0.1:0", `--data=${join(folder, "data")}`, `--admin-password=${password}`, "--rate-limits=false", "--log-level=error", ...mail],
    // The caller's MADANG_ variables could point it at their own servers. MADANG_BIN can be a script that sets some.
    { env: {}, stdio: ["ignore", "pipe", "inherit"] },
  );
  await once(server, "spawn");
  process.env.MADANG_TEST_SITE = await announcedAddress(server.stdout);
  return async () => {
    if (server.kill("SIGKILL")) await once(server, "exit");
  };
}

/** Starts a second site, from another forum's CSV files. */
export async function importSite(files: Record<string, string>): Promise<{ address: string; stop: () => Promise<void> }> {
  const folder = mkdtempSync(join(tmpdir(), "madang-web-"));
  for (const [name, content] of Object.entries(files)) writeFileSync(join(folder, name), content);
  // MADANG_BIN can be a script that only serves the first.
  const [binary, data] = [process.env.MADANG_PLAIN_BIN ?? process.env.MADANG_BIN ?? "", `--data=${join(folder, "data")}`];
  execFileSync(binary, ["import", "--from=csv", folder, data], { env: {} });
  const server = spawn(binary, ["serve", "--listen=127.0.0.1:0", data, "--log-level=error"], { env: {}, stdio: ["ignore", "pipe", "inherit"] });
  const stop = async (): Promise<void> => {
    if (server.kill("SIGKILL")) await once(server, "exit");
    rmSync(folder, { recursive: true, force: true });
  };
  return { address: await announcedAddress(server.stdout), stop };
}

function build(folder: string): string {
  const binary = join(folder, "madang");
  execFileSync("go", ["build", "-o", binary, "./cmd/madang"], { cwd: new URL("../../..", import.meta.url), stdio: "inherit" });
  return binary;
}

function announcedAddress(output: Readable): Promise<string> {
  return new Promise((resolve, reject) => {
    let banner = "";
    output.on("data", (chunk: Buffer) => {
      banner += chunk.toString();
      const address = /Site +(\S+)\/\n/.exec(banner)?.[1];
      if (address) resolve(address);
    });
    output.on("end", () => { reject(new Error(`Madang did not start: ${banner}`)); });
  });
}
