import assert from "node:assert/strict";
import { type ChildProcess, execFileSync, spawn } from "node:child_process";
import { randomBytes } from "node:crypto";
import { once } from "node:events";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";

import { Subgraphs } from "../apollo/subgraphs.ts";
import { eventually, patienceMs } from "./wait.ts";

export const adminPassword = "the admin's password";

const buildTimeoutMs = 10 * 60_000;

/** The real binary, on loopback and on embedded stores of its own. */
export class Madang {
  private readonly folder = mkdtempSync(join(tmpdir(), "madang-conformance-"));
  private readonly secret = randomBytes(32).toString("hex");
  private readonly binary = process.env.MADANG_BIN ?? build(this.folder);
  private publicAddress = "127.0.0.1:0";
  private privateAddress = "127.0.0.1:0";
  private child?: ChildProcess;

  get url(): string {
    return `http://${this.publicAddress}/graphql`;
  }

  get subgraphs(): Subgraphs {
    return new Subgraphs(`http://${this.privateAddress}`, this.secret);
  }

  /** After a stop, it starts on the same public port and the same data. */
  async start(): Promise<void> {
    const child = spawn(
      this.binary,
      [
        "serve",
        `--listen=${this.publicAddress}`,
        "--private-listen=127.0.0.1:0",
        `--data=${join(this.folder, "data")}`,
        `--secret=${this.secret}`,
        `--admin-password=${adminPassword}`,
        "--rate-limits=false",
        "--guest-cache=false",
        "--log-level=error",
      ],
      // The caller's MADANG_ variables could point it at their own servers.
      { env: {}, stdio: ["ignore", "pipe", "inherit"] },
    );
    this.child = child;
    await once(child, "spawn");
    let banner = "";
    child.stdout.on("data", (chunk: Buffer) => (banner += chunk.toString()));
    [this.publicAddress, this.privateAddress] = await eventually(() => {
      const [, api, subgraphs] = /API +http:\/\/(.+)\/graphql\s+Subgraphs +http:\/\/(.+)\/NAME/.exec(banner) ?? [];
      assert(api && subgraphs, `Madang did not start (exit code ${String(child.exitCode)}): ${banner}`);
      return [api, subgraphs] as const;
    });
  }

  async stop(signal: "SIGTERM" | "SIGKILL"): Promise<void> {
    if (this.child?.kill(signal)) await once(this.child, "exit", { signal: AbortSignal.timeout(patienceMs) });
  }

  async remove(): Promise<void> {
    await this.stop("SIGKILL");
    rmSync(this.folder, { recursive: true });
  }
}

function build(folder: string): string {
  const binary = join(folder, "madang");
  const cwd = new URL("../..", import.meta.url);
  execFileSync("go", ["build", "-o", binary, "./cmd/madang"], { cwd, stdio: "inherit", timeout: buildTimeoutMs });
  return binary;
}
