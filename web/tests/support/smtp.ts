// The site's mail server. It lives in the runner's process, and leaves each mail in a file for the tests to read.

import { once } from "node:events";
import { appendFileSync, readFileSync, writeFileSync } from "node:fs";
import { type AddressInfo, createServer, type Socket } from "node:net";
import { createInterface } from "node:readline";

/** Where the site says that it is. Its real port is not known until it has started. */
export const publicUrl = "http://127.0.0.1:1";

interface Mail {
  to: string;
  source: string;
}

/** Returns its URL. It ends with the process. */
export async function startMailServer(mailbox: string): Promise<string> {
  writeFileSync(mailbox, "");
  const server = createServer((socket) => { receive(socket, mailbox); }).listen(0, "127.0.0.1").unref();
  await once(server, "listening");
  return `smtp://127.0.0.1:${String((server.address() as AddressInfo).port)}`;
}

function receive(socket: Socket, mailbox: string): void {
  const reply = (line: string): void => { socket.write(`${line}\r\n`); };
  let to = "";
  let lines: string[] | undefined;
  reply("220 ready");
  createInterface({ input: socket, crlfDelay: Infinity }).on("error", () => socket.destroy()).on("line", (line) => {
    if (lines && line !== ".") {
      lines.push(line.replace(/^\./, ""));
    } else if (lines) {
      appendFileSync(mailbox, `${JSON.stringify({ to, source: lines.join("\n") } satisfies Mail)}\n`);
      lines = undefined;
      reply("250 kept");
    } else if (line === "DATA") {
      lines = [];
      reply("354 go on");
    } else {
      to = /^RCPT TO:<(.*?)>/.exec(line)?.[1] ?? to;
      reply(line === "QUIT" ? "221 bye" : "250 ok");
    }
  });
}

/** The mails to an address so far, oldest first, decoded from quoted-printable. */
export function mailsTo(address: string): string[] {
  const mails = readFileSync(process.env.MADANG_TEST_MAILBOX ?? "", "utf8").split("\n").slice(0, -1).map((line) => JSON.parse(line) as Mail);
  const decode = (source: string): string => source.replaceAll("=\n", "").replace(/(=[0-9A-F]{2})+/g, (run) => Buffer.from(run.replaceAll("=", ""), "hex").toString());
  return mails.filter(({ to }) => to === address).map(({ source }) => decode(source));
}
