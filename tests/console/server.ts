// The real program, as a server on loopback and as a command.

import { execFileSync, spawn, type ChildProcess } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { fileURLToPath } from "node:url";

export const BUILD =
  process.env.AKIN_BUILD ?? fileURLToPath(new URL("../../build", import.meta.url));

export const TOKENS = {
  matching: "matching-token-of-the-console-tests",
  review: "review-token-of-the-console-tests",
  admin: "admin-token-of-the-console-tests",
};

export class Server {
  /** The user's files are here, and commands run here. */
  readonly folder = mkdtempSync(join(tmpdir(), "akin-console-test-"));
  /** The server's $TMPDIR. */
  readonly temporary = join(this.folder, "tmp");
  url = "";
  private process?: ChildProcess;

  constructor() {
    mkdirSync(this.temporary);
  }

  /** Gives its path. */
  file(name: string, content: string | Buffer): string {
    writeFileSync(join(this.folder, name), content);
    return join(this.folder, name);
  }

  /** Runs a line in a shell that has `akin`, and gives what it prints. */
  shell(line: string): string {
    const env = { ...process.env, PATH: `${BUILD}:${process.env.PATH ?? ""}` };
    return execFileSync("sh", ["-c", line], {
      cwd: this.folder,
      env,
      encoding: "utf8",
      stdio: "pipe",
    });
  }

  /** `akin console`. After a stop, it comes back on the same port. */
  startConsole(): Promise<void> {
    return this.start(["console", "--port", this.url ? new URL(this.url).port : "0"]);
  }

  /** `akin serve --http`, with a token for each right. */
  startWithTokens(): Promise<void> {
    const tokens = Object.entries(TOKENS).flatMap(([right, token]) => [
      `--${right}-tokens`,
      this.file(`${right}.token`, token),
    ]);
    return this.start(["serve", "--listen", "127.0.0.1:0", "--http", "127.0.0.1:0", ...tokens]);
  }

  private async start(words: string[]): Promise<void> {
    const child = spawn(join(BUILD, "akin"), [...words, "--data-dir", "data"], {
      cwd: this.folder,
      env: { ...process.env, TMPDIR: this.temporary },
    });
    this.process = child;
    const said: string[] = [];
    this.url = await new Promise((resolve, reject) => {
      for (const input of [child.stdout, child.stderr]) {
        createInterface({ input }).on("line", (line) => {
          said.push(line);
          const address = /http:\/\/127\.0\.0\.1:\d+/.exec(line);
          if (address) resolve(`${address[0]}/`);
        });
      }
      child.on("close", () => reject(new Error(`akin ended:\n${said.join("\n")}`)));
    });
  }

  async stop(signal: NodeJS.Signals = "SIGTERM"): Promise<void> {
    if (this.process?.kill(signal)) await once(this.process, "exit");
  }

  async dispose(): Promise<void> {
    await this.stop("SIGKILL");
    rmSync(this.folder, { recursive: true });
  }

  async call(
    path: string,
    { token, ...init }: RequestInit & { token?: string } = {},
  ): Promise<Response> {
    const headers = {
      "Content-Type": "application/json",
      ...(token && { Authorization: `Bearer ${token}` }),
    };
    return fetch(this.url + path, { method: init.body ? "POST" : "GET", headers, ...init });
  }

  /** For a call that must succeed. */
  async json<Reply>(path: string, body?: object, token?: string): Promise<Reply> {
    const response = await this.call(path, { body: JSON.stringify(body), token });
    if (!response.ok) throw new Error(`${path}: ${await response.text()}`);
    return (await response.json()) as Reply;
  }
}
