import { existsSync } from "node:fs";
import { pathToFileURL } from "node:url";
import { execa } from "execa";
import { expect, test, vi } from "vitest";
import { REPOSITORY } from "../../tests/support/project.ts";
import { EmulatorProcess } from "./process.ts";

const HANGS = "process.on('SIGTERM', () => {}); setInterval(() => {}, 1000);";
const script = (code) => ({ command: process.execPath, args: () => ["-e", code] });

test.each([
  ["is missing", { ...script(""), command: "no-such-emulator" }, "could not be started (ENOENT)"],
  ["hangs", { ...script(HANGS), timeLimitSeconds: 0.3 }, "time limit of 0.3 s"],
  ["crashes", script("console.error('no ROM'); process.exit(3)"), /exit code 3[\s\S]*no ROM/],
])("an emulator that %s gives the cause, and leaves no folder", async (_, launch, message) => {
  const emulator = new EmulatorProcess(launch);
  await expect(emulator.receive(/ready/)).rejects.toThrow(message);
  await emulator.close();
  expect(existsSync(emulator.folder)).toBe(false);
});

test.skipIf(process.platform !== "linux")("Ctrl-C leaves no process and no folder", async () => {
  const parent = `
    const { EmulatorProcess } = await import("${pathToFileURL(REPOSITORY)}dist/harness/emulators/process.js");
    const emulator = new EmulatorProcess({ command: process.execPath, args: () => ["-e", "setTimeout(() => {}, 60000)"] });
    console.log(JSON.stringify([emulator.folder, "/proc/" + emulator.pid + "/exe"]));
    process.kill(process.pid, "SIGINT");`;
  const { stdout, signal } = await execa(process.execPath, ["--input-type=module", "-e", parent], { reject: false });
  expect(signal).toBe("SIGINT");
  await vi.waitFor(() => expect(JSON.parse(stdout).map((path) => existsSync(path))).toEqual([false, false]));
});
