/** Keeps AROS's ata.device from being expunged on an A1200. */

import type { Fittings } from "../fittings.ts";
import { ExecBase, execBase, type GuestMemory, NODE_NAME, nodesOf, stringAt } from "./exec.ts";

const LIB_OPEN_CNT = 32;

/**
 * An allocation that fails has Exec expunge all that is not open. On an A1200 ata.device then frees a block twice, so the
 * program would meet an alert where it expects a zero.
 */
export function holdAtaDeviceOpen(memory: GuestMemory, { chipset }: Fittings): void {
  if (chipset !== "aga") return;
  const devices = nodesOf(memory, execBase(memory)! + ExecBase.deviceList);
  const device = devices.find((node) => stringAt(memory, memory.long(node + NODE_NAME)) === "ata.device");
  if (device && memory.word(device + LIB_OPEN_CNT) === 0) memory.write(device + LIB_OPEN_CNT, [0, 1]);
}
