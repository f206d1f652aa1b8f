import { chmodSync } from "node:fs";
import { expect, onTestFinished, test, vi } from "vitest";
import { Project } from "../../tests/support/project.ts";
import { adapterFor } from "./adapters.ts";
import { EmulatorClient } from "./client.ts";

function saying(line) {
  const client = new EmulatorClient({
    command: process.execPath,
    name: "echo",
    args: () => ["-p", "process.argv[1]", line],
  });
  onTestFinished(() => client.close());
  return client;
}

test("a reply's bytes are hex, in either case", async () => {
  expect([...(await saying('{"bytes":"0aFF"}').read(0, 2))]).toEqual([10, 255]);
});

test.each([
  ['{"bytes":"01"}', "makes no sense (bytes: "],
  ['{"bytes":"zzzz"}', "makes no sense (bytes: "],
  ["{oops", "(it is not JSON): {oops"],
  ['{"error":"no memory"}', "echo refused: no memory"],
  ["", "it is not JSON"],
])("%s is not taken for two bytes", async (line, message) => {
  await expect(saying(line).read(0, 2)).rejects.toThrow(message);
});

test("a greeting of another protocol, a picture that was not written and a stop at no watch are refused", async () => {
  await expect(saying('{"protocol":2}').greet()).rejects.toThrow("greeting that makes no sense (protocol: ");
  await expect(saying('{"width":2,"height":2,"left":0,"top":0}').picture()).rejects.toThrow("wrote 0 bytes");
  await expect(saying('{"at":56}').run(1)).rejects.toThrow("stopped at 56, which is not watched");
});

test("a missing emulator is named, with its package", () => {
  onTestFinished(() => void vi.unstubAllEnvs());
  vi.stubEnv("PATH", "");
  expect(() => adapterFor("FS-UAE").binary()).toThrow("apt-get install fs-uae");
  expect(() => adapterFor("./nothing --fast").binary()).toThrow('there is no emulator "./nothing"');
});

test.skipIf(process.platform === "win32")("FS-UAE without setpriv is not called missing", () => {
  const project = new Project({ "fs-uae": "" });
  chmodSync(project.path("fs-uae"), 0o755);
  onTestFinished(() => void vi.unstubAllEnvs());
  vi.stubEnv("PATH", project.folder);
  expect(() => adapterFor("fs-uae").binary()).toThrow("only on Linux, and needs setpriv");
});
