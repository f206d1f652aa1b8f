/** Makes a command fail if what it printed could not be written. */

import { fstatSync, writeFileSync } from "node:fs";

/** A reader such as `head` may close the pipe early. The verdict then still decides the exit code. */
const READER_HAS_GONE = ["EPIPE", "ECONNRESET", "EOF"];

/** Node's own stream for a file says nothing when the disk takes only a part of a write. */
function writeWholeChunks(stream: NodeJS.WriteStream & { fd: number }): void {
  stream._write = (chunk: Buffer, _encoding, done) => {
    try {
      writeFileSync(stream.fd, chunk);
    } catch (error) {
      return done(error as Error);
    }
    done();
  };
}

export function failOnLostOutput(exitCode: number): void {
  let isLost = false;
  for (const stream of [process.stdout, process.stderr]) {
    if (fstatSync(stream.fd).isFile()) writeWholeChunks(stream);
    stream.on("error", ({ code, message }: NodeJS.ErrnoException) => {
      if (isLost || READER_HAS_GONE.includes(code!)) return;
      isLost = true;
      console.error(`peekproof: the output could not be written: ${message}`);
    });
  }
  process.on("exit", () => {
    if (isLost) process.exitCode = exitCode;
  });
}
