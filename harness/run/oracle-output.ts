import { StringDecoder } from "node:string_decoder";
import { setTimeout } from "node:timers/promises";
import { inert } from "../base/text.ts";

/** Once stderr has failed, the main thread takes no more. */
const LONGEST_WAIT_MS = 1000;

type Written = (error?: Error | null) => void;

/**
 * Sends all that is printed in a worker to stderr, since results own stdout. It goes in whole lines, each made inert, so
 * that no pieces can add up to a command for a CI service.
 */
export class OracleOutput {
  private readonly send = process.stderr.write.bind(process.stderr);
  private readonly decoder = new StringDecoder();
  private unfinished = "";
  private sent: Promise<unknown> | undefined;

  constructor() {
    const write = (chunk: string | Uint8Array, encoding?: BufferEncoding | Written, written?: Written): boolean => {
      if (typeof encoding === "function") return write(chunk, undefined, encoding);
      this.add(this.decoder.write(typeof chunk === "string" ? Buffer.from(chunk, encoding) : chunk));
      if (written) process.nextTick(written);
      return true;
    };
    process.stdout.write = write;
    process.stderr.write = write;
  }

  /** Ends the last line, and waits until the main thread has it: the worker may be stopped once it has replied. */
  async flush(): Promise<void> {
    if (this.unfinished) this.add("\n");
    if (this.sent) await Promise.race([this.sent, setTimeout(LONGEST_WAIT_MS, undefined, { ref: false })]);
    this.sent = undefined;
  }

  private add(text: string): void {
    const end = text.lastIndexOf("\n") + 1;
    if (end > 0) {
      const lines = inert((this.unfinished + text.slice(0, end)).replaceAll("\r\n", "\n"));
      this.sent = new Promise((resolve) => this.send(lines, resolve));
      this.unfinished = "";
    }
    this.unfinished += text.slice(end);
  }
}
