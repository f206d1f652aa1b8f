// A Spectrum with no CPU that speaks the protocol, and goes wrong at its first `run` in the way that its argument names.
// It starts a child of its own, and leaves both process ids in the current folder.

import { spawn } from "node:child_process";
import { writeFileSync } from "node:fs";
import { createInterface } from "node:readline";

const say = (reply) => console.log(JSON.stringify(reply));
const FAULTS = {
  hangs: () => setInterval(() => {}, 1000),
  crashes: () => process.stderr.write("out of cheese\n", () => process.exit(3)),
  rubbish: () => console.log("%&!"),
  declines: () => say({ unsupported: "it has no CPU" }),
};

process.on("SIGTERM", () => {});
const child = spawn(process.execPath, ["-e", "setTimeout(() => {}, 60000)"], { stdio: "inherit" });
writeFileSync(`${process.env.TMPDIR}/litter`, "");
say({ protocol: 1, emulator: "Fake", version: "0", machines: ["spectrum-48k"], can: ["write"] });
for await (const line of createInterface({ input: process.stdin })) {
  const request = JSON.parse(line);
  if (request.do !== "run") say({ bytes: "00".repeat(request.length ?? 0) });
  else {
    writeFileSync("pids.json", JSON.stringify([process.pid, child.pid]));
    FAULTS[process.argv[2]]();
  }
}
